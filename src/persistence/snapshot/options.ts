import type { Tree } from '../../index.js';
import { checkTree, LiveAgent, refuse } from '../../internal.js';
import type { Engine, Layout } from '../../internal.js';
import type { Codec } from '../format/values.js';

/** A tree with any keys. */
export type AnyTree = Pick<Tree<unknown>, 'name'>;

/** How values are stored. */
export interface SaveOptions {
  codec?: Codec;
}

/** What stored data needs in order to run. */
export interface LoadOptions extends SaveOptions {
  /** The trees that its agents run. They are matched by name. */
  trees: readonly AnyTree[];
}

/** The trees by name. */
export function treesByName(subject: string, trees: unknown): Map<string, Layout> {
  if (!Array.isArray(trees)) refuse(`${subject}: trees`, 'an array of trees', trees);
  const layouts = trees.map((tree) => checkTree(`${subject}: each of the trees`, tree));
  checkNames(layouts);
  return new Map(layouts.map((layout) => [layout.name, layout]));
}

/** Refuses two trees that stored data could not tell apart. */
export function checkNames(layouts: Iterable<Layout>): void {
  const seen = new Map<string, Layout>();
  for (const layout of layouts) {
    if ((seen.get(layout.name) ?? layout) !== layout) {
      throw new Error(
        `Two different trees are named "${layout.name}". Give each its own: defineTree(defaults, root, { name }).`,
      );
    }
    seen.set(layout.name, layout);
  }
}

/** Refuses anything but an agent that has not been destroyed. */
export function checkAgent(subject: string, agent: unknown): LiveAgent {
  if (!(agent instanceof LiveAgent)) refuse(subject, 'an agent', agent);
  if (agent.closed) throw new Error(`${subject}, "${agent.id}", is destroyed.`);
  return agent;
}

/** Refuses to look at a world in the middle of a call. */
export function checkSettled(engine: Engine, verb: string): void {
  if (engine.isBusy)
    throw new Error(`Cannot ${verb} from a hook, an observer or a batch. Call it once that has returned.`);
}
