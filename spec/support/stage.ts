import * as bt from 'rx-behavior-tree';
import { createStage, type Stage } from 'rx-behavior-tree/testing';

export { formatEvent as line } from 'rx-behavior-tree/testing';

const stages: Stage[] = [];

// An error that a test did not take with `takeErrors` fails that test. Tests may leave work behind that
// throws when it is torn down, so errors from then on do not count.
afterEach(() => {
  const ended = stages.splice(0);
  const untaken = ended.flatMap((stage) => stage.takeErrors().map((error) => error.message));
  for (const { world } of ended) world.destroy();
  expect(untaken).toEqual([]);
});

/** A stage that ends with the test. Hooks can add to their actor's calls through `self.calls`. */
export function emptyStage(options: bt.WorldOptions = {}) {
  const stage = createStage(options);
  stages.push(stage);

  function spawn(tree, { start = true, self = {}, ...options }: bt.SpawnOptions<any, any> = {}) {
    const actor = stage.spawn<any, any>(tree, { ...options, self, start: false });
    self.calls = actor.calls;
    if (start) actor.agent.start();
    return actor;
  }

  return { ...stage, spawn };
}

/** One traced agent running `root` in a world of its own. */
export function stage(
  root: bt.Node<any, any>,
  defaults: object = {},
  { world, ...spawn }: bt.SpawnOptions<any, any> & { world?: bt.WorldOptions } = {},
) {
  const empty = emptyStage(world);
  const tree = bt.defineTree<any, any>(defaults, root);
  return { ...empty, tree, ...empty.spawn(tree, spawn) };
}
