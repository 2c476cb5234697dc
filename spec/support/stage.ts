import * as bt from 'rx-behavior-tree';

const stages: { world: bt.World; errors: Error[] }[] = [];

// An error that a test did not take with `takeErrors` fails that test.
afterEach(() => {
  const ended = stages.splice(0);
  const untaken = ended.flatMap(({ errors }) => errors.map((error) => error.message));
  for (const { world } of ended) world.destroy();
  expect(untaken).toEqual([]);
});

/** One event as a line of a trace: `patrol running`, `patrol done(stopped)`. */
export const line = ({ node, state, outcome }: bt.LifecycleEvent) =>
  `${node.name} ${state === 'done' ? `done(${outcome})` : state}`;

/** A world, on a manual clock unless told otherwise, that collects its errors. */
export function emptyStage(options: bt.WorldOptions = {}) {
  const world = bt.createWorld({ clock: 'manual', ...options });
  const errors: (Error & { agentId?: string; path?: string })[] = [];
  world.errors$.subscribe((error) => errors.push(error));
  stages.push({ world, errors });

  return {
    world,
    takeErrors: () => errors.splice(0),
    advance: (ms: number) => world.advance(ms),
    /** Runs `count` frames of 10 ms. */
    frames(count = 1) {
      for (let i = 0; i < count; i++) world.advance(10);
    },
    spawn: (tree, options?) => spawnTraced(world, tree, options),
  };
}

/** One traced agent running `root` in a world of its own. */
export function stage(
  root: bt.Node<any, any>,
  defaults: object = {},
  { world, ...spawn }: bt.SpawnOptions<any, any> & { world?: bt.WorldOptions } = {},
) {
  const empty = emptyStage(world);
  return { ...empty, ...empty.spawn(bt.defineTree(defaults, root), spawn) };
}

function spawnTraced(world: bt.World, tree, { start = true, self = {}, ...options } = {}) {
  /** The hook calls of scripted leaves, as `patrol.init`. */
  const calls: string[] = [];
  const events: bt.LifecycleEvent[] = [];
  const agent = world.spawn<any, any>(tree, {
    ...options,
    self: Object.assign(self, { calls }),
    start: false,
  });
  agent.events$.subscribe((event) => events.push(event));
  if (start) agent.start();

  const eventsOf = (name: string, state?: bt.State) =>
    events.filter((event) => event.node.name === name && (!state || event.state === state));

  return {
    agent,
    bb: agent.blackboard,
    calls,
    events,
    eventsOf,
    /** The events of the named nodes, or of all nodes, in order. */
    trace: (...names: string[]) =>
      events.filter(({ node }) => !names.length || names.includes(node.name)).map(line),
    state: (name: string) => agent.node(name).state,
    states: (name: string) => eventsOf(name).map((event) => event.state),
    starts: (name: string) => eventsOf(name, 'initializing').length,
    outcomes: (name: string) => eventsOf(name, 'done').map((event) => event.outcome),
    times: (name: string, state: bt.State) => eventsOf(name, state).map((event) => event.time),
    count: (call: string) => calls.filter((made) => made === call).length,
    /** Forgets the events and calls so far. */
    clear() {
      events.length = 0;
      calls.length = 0;
    },
  };
}
