import * as bt from 'rx-behavior-tree';
import { of } from 'rxjs';
import { collect } from '../support/async.js';
import { key, leaf, on } from '../support/leaves.js';
import { emptyStage } from '../support/stage.js';

const guard = bt.defineTree(
  { alarm: false, health: 10 },
  bt.selector([on('alarm', leaf('fight')), leaf('idle')]),
);

function squad(alarm = false) {
  const s = emptyStage();
  const board = s.world.blackboard({ alarm, weather: 'dry' });
  const [ann, bob] = ['ann', 'bob'].map((id) => s.spawn(guard, { id, shared: [board] }));
  return { ...s, board, ann, bob, outsider: s.spawn(guard) };
}

describe('shared boards', () => {
  test("the board's value stands in for the tree's default", () => {
    const { ann } = squad(true);
    expect([ann.bb.get('alarm'), ann.bb.values.alarm, ann.starts('idle')]).toEqual([true, true, 0]);
  });

  test.each([
    ['the board', ({ board }) => board.set('alarm', true)],
    ['one agent', ({ ann }) => ann.bb.set('alarm', true)],
    ["one agent's patch", ({ ann }) => ann.bb.patch({ alarm: true, health: 1 })],
    ['a sensor', ({ board }) => board.connect('alarm', of(true))],
  ])('a write through %s reaches all who share the key, and nobody else', (_, write) => {
    const s = squad();
    const seen = [
      collect(s.board.select('alarm')),
      collect(s.bob.bb.select('alarm')),
      collect(s.bob.bb.select(key('alarm'))),
    ];
    write(s);
    expect([s.ann, s.bob, s.outsider].map((member) => member.state('fight'))).toEqual([
      'running',
      'running',
      'none',
    ]);
    for (const { values } of seen) expect(values).toEqual([false, true]);
  });

  test('keys that the board lacks stay private', () => {
    const { ann, bob } = squad();
    ann.bb.set('health', 1);
    expect(bob.bb.get('health')).toBe(10);
  });

  test('an agent may share several boards, and one batch over them is one decision', () => {
    const { world, spawn } = emptyStage();
    const [team, sky] = [world.blackboard({ low: false }), world.blackboard({ high: false })];
    const root = bt.selector([on('high', leaf('a')), on('low', leaf('b')), leaf('idle')]);
    const s = spawn(bt.defineTree({ high: false, low: false }, root), { shared: [team, sky] });
    world.batch(() => {
      team.set('low', true);
      sky.set('high', true);
    });
    expect([s.state('a'), s.starts('b')]).toEqual(['running', 0]);
  });

  test('touch by one agent reaches the others', () => {
    const { world, spawn } = emptyStage();
    const shared = [world.blackboard({ jobs: [] })];
    const tree = bt.defineTree(
      { jobs: [] },
      bt.waitUntil((bb) => bb.jobs.length),
    );
    const [ann, bob] = [spawn(tree, { shared }), spawn(tree, { shared })];
    ann.bb.get('jobs').push('dig');
    ann.bb.touch('jobs');
    expect(bob.agent.outcome).toBe('success');
  });

  test('a destroyed agent leaves the board working for the others', () => {
    const { board, ann, bob } = squad();
    const seen = collect(board.select('alarm'));
    ann.agent.destroy();
    board.set('alarm', true);
    expect([ann.starts('fight'), bob.state('fight'), seen.values]).toEqual([0, 'running', [false, true]]);
  });

  test('an agent destroyed in the middle of a reaction makes no other miss it', () => {
    const { board, ann, bob } = squad();
    ann.agent.node('fight').subscribe(({ state }) => state === 'running' && ann.agent.destroy());
    board.set('alarm', true);
    expect(bob.state('fight')).toBe('running');
  });

  test.each([
    ['a plain object', () => ({ alarm: true })],
    ["another world's board", () => emptyStage().world.blackboard({ alarm: true })],
  ])('%s is refused as a shared board', (_, make) => {
    expect(() => emptyStage().spawn(guard, { shared: [make()] })).toThrow(/shared|board/);
  });
});
