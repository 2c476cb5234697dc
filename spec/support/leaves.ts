import * as bt from 'rx-behavior-tree';
import { instant, leaf, takes, type Script } from 'rx-behavior-tree/testing';

export { endless, instant, leaf, takes, takesFrames, throws } from 'rx-behavior-tree/testing';

/** A leaf that succeeds, at once or after `ms`. */
export const succeeds = (name: string, ms = 0) => leaf(name, { run: ms ? takes(ms) : () => true });

/** A leaf that fails, at once or after `ms`. */
export const fails = (name: string, ms = 0) => leaf(name, { run: ms ? takes(ms, bt.FAILURE) : () => false });

/** A leaf with `suspend` and `resume` hooks of its own. */
export const pausable = (name: string, script: Script<any, any, any> = {}) =>
  leaf(name, { suspend: instant, resume: instant, ...script });

/** A guard that reads one key. */
export const key = (name: string) => (bb) => bb[name];

/** `child`, for as long as the key is truthy. */
export const on = (name: string, child, options?: bt.GuardOptions) =>
  bt.when<any, any>(key(name), child, options);
