// What the library makes for its own use, and a view leaves out. These go by names, since that is all a recording has.

/** Whether a key is the engine's, by its name or by its id. */
export const isEngineKey = (key: string): boolean =>
  /^@(kept|tag|guard\d+):|(^|\W)(@pulse|\([a-z]+\))$/.test(key);

const ATTENTION = ['forever', 'repeat', 'consume', 'forceSuccess', 'sequence'].reduceRight(
  (inner, kind) => `/${kind}#0(${inner})?`,
  '/waitUntil#0|/alert',
);
const INNER_PATH = new RegExp(`/attention${ATTENTION}$`);

/** Whether a path is that of a node with which `distractible` weighs stimuli. */
export const isInnerNode = (path: string): boolean => INNER_PATH.test(path);
