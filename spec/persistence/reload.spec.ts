import * as bt from 'rx-behavior-tree';
import { reload, restore, snapshot } from 'rx-behavior-tree/persistence';
import { Subject } from 'rxjs';
import { collect } from '../support/async.js';
import { restored } from '../support/persistence.js';
import { emptyStage } from '../support/stage.js';
import { leaf, on, pausable, takes, takesFrames, throws } from '../support/leaves.js';

function running(root, defaults = {}) {
  const stage = emptyStage();
  const tree = bt.defineTree<any>(defaults, root);
  return { ...stage, ...stage.spawn(tree), tree };
}

test('a replaced subtree stops gracefully, the rest and the blackboard stay, and new keys take their defaults', () => {
  const s = running(bt.parallel([leaf('kept'), leaf('old', { stop: takes(50) })]), { gold: 0 });
  s.bb.set('gold', 9);
  s.clear();
  reload(s.world, s.tree, bt.defineTree({ gold: 0, mana: 3 }, bt.parallel([leaf('kept'), leaf('new')])));
  expect(s.calls).toEqual(['old.stop']);
  s.advance(50);
  expect(s.calls).toEqual(['old.stop', 'new.init', 'new.run']);
  expect({ ...s.bb.values }).toEqual({ gold: 9, mana: 3 });
});

test('guards are read again', () => {
  const root = (least) => bt.selector([bt.when<any>((bb) => bb.n > least, leaf('high')), leaf('low')]);
  const s = running(root(5), { n: 3 });
  reload(s.world, s.tree, bt.defineTree({ n: 0 }, root(1)));
  expect(s.state('high')).toBe('running');
});

test('a tree that fails to build changes nothing', () => {
  const s = running(leaf('a'));
  const before = snapshot(s.world);
  expect(() => reload(s.world, s.tree, throws(new Error('typo')))).toThrow('typo');
  expect(snapshot(s.world)).toEqual(before);
});

test("sensors, select and a hook's blackboard outlive a reload that moves their key", () => {
  let held;
  const root = bt.selector([
    on('n', leaf('high')),
    bt.action({ init: (ctx) => void (held = ctx.blackboard) }),
  ]);
  const s = running(root, { n: 0 });
  const sensor = new Subject();
  s.bb.connect('n', sensor);
  const seen = [collect(s.bb.select('n')), collect(s.bb.select((bb) => bb.n))];
  reload(s.world, s.tree, bt.defineTree({ first: '', n: 0 }, root));
  sensor.next(1);
  expect(s.state('high')).toBe('running');
  held.set('n', 2);
  for (const { values } of seen) expect(values).toEqual([0, 1, 2]);
});

test('a snapshot of an older tree restores under the reload rules', () => {
  const s = running(bt.sequence([bt.wait(100), leaf('old')]));
  s.advance(40);
  const tree = bt.defineTree(
    { at: 0 },
    bt.sequence([bt.wait(100), bt.action<any>((ctx) => ctx.blackboard.set('at', ctx.now))]),
  );
  const world = restore(snapshot(s.world), { trees: [tree], clock: 'manual', self: () => s.agent.self });
  const agent = world.agents.get(s.agent.id)!;
  world.advance(500);
  expect(agent.blackboard.get('at')).toBe(100);
});

test.each([
  ['sequence', bt.sequence],
  ['parallel', bt.parallel],
] as const)(
  'a snapshot from the middle of a reload restores under the old %s, whose child starts afresh',
  (_, parent) => {
    const root = (name: string) => parent([bt.lifecycle({ name, stop: bt.wait(50) }), bt.wait(10)]);
    const s = running(root('old'));
    reload(s.world, s.tree, bt.defineTree({}, root('new')));
    let errors;
    const prepare = (world) => (errors = collect(world.errors$).values);
    const world = restore(snapshot(s.world), { trees: [s.tree], clock: 'manual', self: () => null, prepare });
    world.advance(100);
    expect(errors.map(({ message }) => message)).toEqual([
      expect.stringMatching(/old .* stop was under way/),
    ]);
    expect([...world.agents.values()].map((agent) => agent.node('old').state)).toEqual(['running']);
  },
);

test('a suspended selector that loses a held branch still waits to hear from the one that it was suspending', () => {
  const branches = [on('alarm', leaf('fight')), on('thirst', leaf('drink', { suspend: takes(20) }))];
  const root = (...more) => bt.selector([...branches, ...more], { preempt: 'suspend' });
  const s = running(root(leaf('patrol')), { alarm: false, thirst: false });
  const errors = collect(s.world.errors$);
  s.bb.set('thirst', true);
  s.bb.set('alarm', true);
  s.agent.suspend();
  s.advance(20);
  reload(s.world, s.tree, bt.defineTree({ alarm: false, thirst: false }, root()));
  s.agent.resume();
  expect([s.state('fight'), s.state('drink'), errors.values]).toEqual(['running', 'suspended', []]);
});

test('a node that gains a memory by a reload finds it at its first value', () => {
  const seen: number[] = [];
  const root = (memory?: () => number) =>
    bt.defineNode({
      kind: 'look',
      memory,
      start: (n) => n.wake(10),
      onWake: (n) => void seen.push(n.memory),
    });
  const s = running(root());
  reload(
    s.world,
    s.tree,
    bt.defineTree(
      {},
      root(() => 7),
    ),
  );
  s.advance(10);
  expect(seen).toEqual([7]);
});

test('a sequence succeeds if its later steps are removed while a step that has succeeded is stopping', () => {
  const pay = leaf('pay', { run: () => true, stop: takes(50) });
  const s = running(bt.sequence([pay, leaf('leave')]));
  reload(s.world, s.tree, bt.defineTree({}, bt.sequence([pay])));
  s.advance(50);
  expect(s.agent.outcome).toBe('success');
});

test('an ifElse goes on if the branch that it was suspending is replaced in a snapshot', () => {
  const root = (name: string) =>
    bt.ifElse((bb: any) => bb.alarm, leaf('fight'), leaf(name, { suspend: takes(50) }), {
      preempt: 'suspend',
    });
  const s = running(root('drink'), { alarm: false });
  s.bb.set('alarm', true);
  const trees = [bt.defineTree({ alarm: false }, root('eat'))];
  const { world } = restored(snapshot(s.world), { trees, self: () => null });
  expect([...world.agents.values()].map((agent) => agent.node('fight').state)).toEqual(['running']);
});

test('an ifElse goes on with its active branch when the suspended one is replaced', () => {
  const root = (name: string) =>
    bt.ifElse((bb: any) => bb.alarm, leaf('fight'), leaf(name), { preempt: 'suspend' });
  const s = running(root('drink'), { alarm: false });
  s.bb.set('alarm', true);
  reload(s.world, s.tree, bt.defineTree({ alarm: false }, root('eat')));
  expect([s.state('fight'), s.state('eat')]).toEqual(['running', 'none']);
  s.bb.set('alarm', false);
  expect(s.state('eat')).toBe('running');
});

test('a suspended, periodic agent gets turns for the clean-up of a removed node', () => {
  const s = running(bt.sequence([pausable('old', { stop: takesFrames(2) })]));
  s.agent.evaluation = 30;
  s.agent.suspend();
  reload(s.world, s.tree, bt.defineTree({}, bt.sequence([leaf('new')])));
  s.advance(100);
  s.agent.resume();
  expect(s.state('new')).toBe('running');
});
