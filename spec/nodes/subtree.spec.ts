import * as bt from 'rx-behavior-tree';
import { record, reload, replay, restoreAgent, snapshotAgent } from 'rx-behavior-tree/persistence';
import { collect } from '../support/async.js';
import { leaf, on, pausable, succeeds, takes } from '../support/leaves.js';
import { survivorsOf } from '../support/memory.js';
import { manualWorld, restored, saved } from '../support/persistence.js';
import { stage } from '../support/stage.js';

const runs = (s) => s.calls.filter((call) => /run$/.test(call));

test('it is ready while there is a node, and hands over only once the old one is done', () => {
  const job = bt.subtree<any>((bb) => bb.job && leaf(bb.job, { stop: takes(50) }));
  const s = stage(bt.selector([job, leaf('idle')]), { job: undefined });
  s.bb.set('job', 'dig');
  s.bb.set('job', 'chop');
  s.bb.set('job', 'haul');
  expect(runs(s)).toEqual(['idle.run', 'dig.run']);
  s.advance(50);
  s.bb.set('job', undefined);
  s.advance(50);
  expect(runs(s)).toEqual(['idle.run', 'dig.run', 'haul.run', 'idle.run']);
});

test('its function runs again only when a value that it read changes or is touched', () => {
  const choose = jest.fn((bb) => leaf(bb.job.kind));
  const s = stage(bt.selector([on('alarm', leaf('fight')), bt.subtree(choose)]), {
    alarm: false,
    job: { kind: 'dig' },
  });
  for (const alarm of [true, false]) s.bb.set('alarm', alarm);
  s.advance(16);
  expect(choose).toHaveBeenCalledTimes(1);
  s.bb.get('job').kind = 'chop';
  s.bb.touch('job');
  expect(runs(s).at(-1)).toBe('chop.run');
});

test('the same node for other values goes on undisturbed', () => {
  const dig = leaf('dig');
  const s = stage(
    bt.subtree<any>((bb) => bb.hp > 0 && dig),
    { hp: 5 },
  );
  s.bb.set('hp', 4);
  expect(s.calls).toEqual(['dig.init', 'dig.run']);
});

test('it suspends and resumes its node, and hands over on resuming if that has changed', () => {
  const job = bt.subtree<any>((bb) => pausable(bb.job));
  const s = stage(bt.selector([on('alarm', leaf('fight')), job], { preempt: 'suspend' }), {
    alarm: false,
    job: 'dig',
  });
  for (const values of [{ alarm: true }, { alarm: false }, { alarm: true }, { job: 'chop', alarm: false }])
    s.bb.patch(values);
  expect(s.calls.filter((call) => /^(dig|chop)\.(init|resume|stop)/.test(call))).toEqual([
    'dig.init',
    'dig.resume',
    'dig.stop',
    'chop.init',
  ]);
});

test('what is no node, or needs an unknown key, fails it with an error', () => {
  for (const [given, cause] of [
    [42, /must be a node/],
    [bt.consume<any>('jobz', leaf('a')), /Unknown blackboard key "jobz"/],
  ] as const) {
    const s = stage(
      bt.subtree(() => given as any),
      { jobs: [] },
    );
    expect([s.agent.outcome, s.takeErrors()[0].message]).toEqual(['failure', expect.stringMatching(cause)]);
  }
});

describe.each<[string, () => () => bt.Node<any>]>([
  [
    'identity',
    (node = bt.cooldown(100, succeeds('shout'))) =>
      () =>
        bt.sequence([node]),
  ],
  ['name', () => () => bt.cooldown(100, succeeds('shout'), { name: 'rest' })],
  ['tag', () => () => bt.cooldown(100, succeeds('shout'), { tag: 'voice' })],
])('a cooldown within a mounted node, known by its %s,', (_, maker) => {
  test('outlasts the node, for that agent alone', () => {
    const make = maker();
    const s = stage(
      bt.subtree<any>((bb) => (bb.round, make())),
      { round: 0 },
    );
    const outcomes = [50, 50].map(
      (ms, at) => (s.advance(ms), s.bb.set('round', at + 1), s.agent.start(), s.agent.outcome),
    );
    expect(outcomes).toEqual(['failure', 'success']);
    expect(s.spawn(s.tree).agent.outcome).toBe('success');
  });
});

test('a node is let go once no agent uses it', async () => {
  const nodes: WeakRef<object>[] = [];
  const choose = (bb) => {
    const node = on('round', bt.wait(bb.round));
    nodes.push(new WeakRef(node));
    return node;
  };
  const { world } = manualWorld();
  const agent = world.spawn(bt.defineTree({ round: 1 }, bt.subtree(choose)));
  for (let round = 2; round <= 50; round++) agent.blackboard.set('round', round);
  expect([await survivorsOf(nodes), agent.state]).toEqual([1, 'running']);
});

describe('with persistence', () => {
  const note = (line) => bt.action<any>(({ blackboard, now }) => blackboard.push('diary', `${now} ${line}`));
  const job = (kind) =>
    bt.lifecycle({
      name: kind,
      run: bt.sequence([bt.once(note(`first ${kind}`), { name: kind }), bt.wait(100), note(kind)]),
      stop: bt.sequence([bt.wait(20), note(`tidies after ${kind}`)]),
    });
  const build = () =>
    bt.defineTree<any>(
      { job: 'dig', diary: [] },
      bt.subtree<any>((bb) => job(bb.job)),
    );
  const diaryOf = (world) => world.agents.get('ann').blackboard.get('diary');
  function working(ms) {
    const [{ world }, tree] = [manualWorld(), build()];
    const agent = world.spawn(tree, { id: 'ann' });
    world.advance(ms);
    return { world, tree, agent };
  }

  test('it is saved where it stands, also in the middle of a hand-over', () => {
    const { world, agent } = working(40);
    const copies = [restored(saved(world), { trees: [build()] })];
    agent.blackboard.set('job', 'chop');
    copies.push(restored(saved(world), { trees: [build()] }));
    for (const copy of copies) copy.world.advance(200);
    expect(copies.map((copy) => [diaryOf(copy.world), copy.errors])).toEqual([
      [['0 first dig', '100 dig', '120 tidies after dig'], []],
      [['0 first dig', '60 tidies after dig', '60 first chop', '160 chop', '180 tidies after chop'], []],
    ]);
  });

  test('it moves to another world with its timers and its named counts', () => {
    const { world } = manualWorld();
    world.advance(1000);
    const agent = restoreAgent(world, snapshotAgent(working(40).agent), { trees: [build()] });
    world.advance(80);
    agent.start();
    world.advance(20);
    expect(diaryOf(world)).toEqual([
      '0 first dig',
      '1060 dig',
      '1080 tidies after dig',
      '1100 tidies after dig',
    ]);
  });

  test('a cooldown that it shares with a subtree within it still outlasts both', () => {
    const resting = (child) => bt.subtree(() => bt.cooldown(100, child, { tag: 'voice' }));
    const tree = bt.defineTree({}, resting(resting(bt.wait(10))));
    const { world } = manualWorld();
    world.spawn(tree, { id: 'ann' });
    const copy = restored(saved(world), { trees: [tree] }).world;
    copy.advance(10);
    copy.agents.get('ann').start();
    expect(copy.agents.get('ann').outcome).toBe('failure');
  });

  test('it moves to another world with the order in which its nodes wait for a private key', () => {
    const use = (name) => bt.claim<any>('tool', bt.sequence([note(name), bt.wait(10)]), { wait: true });
    const user = (name, after) => bt.sequence([bt.wait(after), use(name)]);
    const shed = bt.scope({ own: { tool: 1 } }, bt.parallel([user('a', 0), user('b', 2), user('c', 1)]));
    const tree = bt.defineTree<any>(
      { diary: [] },
      bt.subtree(() => shed),
    );
    const [from, to] = [manualWorld().world, manualWorld().world];
    const agent = from.spawn(tree, { id: 'ann' });
    from.advance(5);
    restoreAgent(to, snapshotAgent(agent), { trees: [tree] });
    to.advance(50);
    expect(diaryOf(to)).toEqual(['0 a', '5 c', '15 b']);
  });

  test('a reload lets its node go on', () => {
    const { world, tree } = working(40);
    reload(world, tree, build());
    world.advance(60);
    expect(diaryOf(world)).toEqual(['0 first dig', '100 dig']);
  });

  test('a recording holds what was mounted', () => {
    const { world, agent } = working(40);
    const [recorder, live] = [record(world), collect(world.events$)];
    agent.blackboard.set('job', 'chop');
    world.advance(200);
    const run = replay(JSON.stringify(recorder.take()), { trees: [build()] });
    const replayed = collect(run.world.events$);
    run.run();
    expect([replayed.values, diaryOf(run.world)]).toEqual([live.values, diaryOf(world)]);
  });
});

test('a mounted selector starts its next branch although the tree around it has to react first', () => {
  const leave = bt.action<any>({ stop: ({ blackboard }) => blackboard.patch({ b: 0, a: 1 }) });
  const inner = bt.when((bb: any) => !bb.b, leave);
  const next = bt.when((bb: any) => bb.b, bt.action({ name: 'next' }), { releaseAfter: 5 });
  const job = bt.selector([bt.subtree(() => inner), next]);
  const higher = bt.when((bb: any) => bb.a, bt.wait(10), { releaseAfter: 35 });
  const root = bt.selector([higher, bt.subtree(() => job)], { reactive: false });
  const agent = bt.createWorld({ clock: 'manual' }).spawn(bt.defineTree<any>({ a: 0, b: 0 }, root));
  agent.blackboard.set('b', 1);
  expect(agent.active.at(-1)!.name).toBe('next');
});
