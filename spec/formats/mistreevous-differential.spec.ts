import fc from 'fast-check';
import { BehaviourTree, convertMDSLToJSON, State } from 'mistreevous';
import * as bt from 'rx-behavior-tree';
import { loadTree } from 'rx-behavior-tree/formats';

// Each generated tree runs on both engines, a step to a frame, with the same agent.

const FRAME = 10;
const STEPS = 25;
const STATES = [State.SUCCEEDED, State.SUCCEEDED, State.FAILED, State.RUNNING, undefined];

/** `features` are the parents, attributes and leaves that the trees may have. */
function files(features: string) {
  const among = (...names: string[]) => names.filter((name) => features.split(' ').includes(name));
  const id = fc.nat(11);
  const attribute = (name: string) => {
    const isGuard = name === 'while' || name === 'until';
    const text = isGuard
      ? fc
          .tuple(id, fc.constantFrom('', ' then succeed', ' then fail'))
          .map(([n, then]) => `(${name}, ${n})${then}`)
      : id.map((n) => `(${name}, ${n}, $step)`);
    return fc.oneof(
      { arbitrary: fc.constant(''), weight: 4 },
      text.map((call) => name + call),
    );
  };
  const attributes = fc
    .tuple(...among('while', 'until', 'entry', 'step', 'exit').map(attribute))
    .map((list) => list.join(' '));
  const leaves = [
    id.map((n) => `action [act, ${n}]`),
    id.map((n) => `ACTION [act, ${n}, "a \\" b", true, null, -1.5]`),
    id.map((n) => `condition [ask, ${n}]`),
    ...among('wait').map(() =>
      fc.constantFrom('wait', 'wait [0]', 'wait [10]', 'wait [30]', 'wait [20, 20]'),
    ),
  ];
  const leaf = fc.tuple(fc.oneof(...leaves), attributes).map((parts) => parts.join(' '));
  const composite = fc.constantFrom('sequence', 'selector', ...among('parallel', 'race', 'all'));
  const decorator = fc.constantFrom(
    ...['flip', 'succeed', 'fail', 'lotto', 'repeat', 'repeat [0]', 'repeat [2]', 'retry', 'retry [3, 3]'],
  );
  const node = (depth: number, bottom: fc.Arbitrary<string>): fc.Arbitrary<string> => {
    if (depth === 0) return bottom;
    const child = node(depth - 1, bottom);
    const parent = (head, maxLength: number) =>
      fc
        .tuple(head, attributes, fc.array(child, { minLength: 1, maxLength }))
        .map(([type, extra, children]) => `${type} ${extra} { ${children.join(' ')} }`);
    return fc.oneof(bottom, { arbitrary: parent(composite, 4), weight: 3 }, parent(decorator, 1));
  };
  return fc
    .tuple(
      attributes,
      node(4, fc.oneof({ arbitrary: leaf, weight: 8 }, fc.constant('branch [Sub]'))),
      node(2, leaf),
    )
    .map(([extra, main, sub]) => `root ${extra} { ${main} } root [Sub] { ${sub} }`);
}

/** What the agent answers depends on the step and, if it `learns`, on how many actions have ended. */
function makeAgent(dice: number[], learns: boolean) {
  let ended = 0;
  const roll = (n: number) => dice[(n * 31 + agent.step * 7 + (learns ? ended * 13 : 0)) % dice.length];
  const note =
    (name: string) =>
    (...args) =>
      void agent.calls.push(`${agent.step}: ${name} ${JSON.stringify(args)}`);
  const agent = {
    step: 0,
    calls: [] as string[],
    act(n, ...rest) {
      note('act')(n, ...rest);
      const state = STATES[roll(n) % STATES.length];
      if (state === State.SUCCEEDED || state === State.FAILED) ended++;
      return state;
    },
    ask: (n) => roll(n) % 3 > 0,
    while: (n) => roll(n) % 6 > 0,
    until: (n) => roll(n) % 6 === 0,
    entry: note('entry'),
    onStep: note('step'),
    exit: note('exit'),
  };
  return agent;
}

type Agent = ReturnType<typeof makeAgent>;

function runOriginal(text: string, self: Agent) {
  const tree = new BehaviourTree(text, self as never);
  for (self.step = 0; self.step < STEPS; self.step++) {
    jest.setSystemTime(self.step * FRAME);
    tree.step();
    if (!tree.isRunning()) break;
  }
  const outcome = { [State.SUCCEEDED]: 'success', [State.FAILED]: 'failure' }[tree.getState()];
  return { outcome, steps: self.step, calls: self.calls };
}

function runOurs(text: string, self: Agent) {
  const world = bt.createWorld({ clock: 'manual', seed: 1 });
  const agent = world.spawn(loadTree(text), { self });
  while (agent.state !== 'done' && ++self.step < STEPS) world.advance(FRAME);
  expect(world.stats().errors).toBe(0);
  return { outcome: agent.outcome, steps: self.step, calls: self.calls };
}

function compare(features: string, view = (calls: string[]) => calls, learns = false) {
  const dice = fc.array(fc.nat(29), { minLength: 101, maxLength: 101 });
  const property = fc.property(files(features), fc.noShrink(fc.noBias(dice)), (written, rolls) => {
    const text = written.replaceAll('(step,', '(onStep,');
    const seen = (run) => ({ ...run, calls: view(run.calls) });
    const expected = seen(runOriginal(text, makeAgent(rolls, learns)));
    for (const file of [text, JSON.stringify(convertMDSLToJSON(text))])
      expect(seen(runOurs(file, makeAgent(rolls, learns)))).toEqual(expected);
  });
  fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 150) });
}

beforeAll(() => jest.useFakeTimers());
afterAll(() => jest.useRealTimers());

describe('generated trees, in MDSL and JSON, beside the mistreevous package', () => {
  it('make the same calls in the same order and frames, with callbacks', () => {
    compare('entry step exit');
  });

  it('make the same calls with guards and waits', () => {
    compare('while until entry exit wait');
  });

  it('make the same calls when actions change what the guards say', () => {
    // No waits: what follows one runs before the frame's guards are read, not after.
    compare('while until entry', undefined, true);
  });

  it('make the same calls in each frame under "all"', () => {
    compare('while until entry exit wait all', (calls) => calls.toSorted());
  });

  it('give every child of a parallel or a race its turn', () => {
    compare('while until entry exit all parallel race', (calls) => calls.toSorted());
  });

  it('end in the same frame with the same outcome, with every kind of node', () => {
    compare('while until entry step exit wait all parallel race', () => []);
  });
});
