import * as bt from 'rx-behavior-tree';
import { fails, key, leaf, on, succeeds } from '../support/leaves.js';
import { stage } from '../support/stage.js';

const ROUNDS = 600;
const many = (node, defaults = {}, seed = 1) =>
  stage(bt.repeat(bt.forceSuccess(node), { times: ROUNDS }), defaults, { world: { seed } });
const runs = (s) =>
  s.calls
    .filter((call) => call.endsWith('.run'))
    .map((call) => call[0])
    .join('');

describe('randomChoice', () => {
  test('branches are drawn in proportion to their weights', () => {
    const s = many(bt.randomChoice([succeeds('a'), { weight: key('w'), node: succeeds('b') }]), { w: 3 });
    expect(s.starts('a') + s.starts('b')).toBe(ROUNDS);
    expect(s.starts('b') / ROUNDS).toBeCloseTo(0.75, 1);
  });

  test('a branch that weighs nothing or is not ready is never drawn', () => {
    const s = many(bt.randomChoice([{ weight: 0, node: leaf('a') }, on('no', leaf('b')), fails('c')]), {
      no: 0,
    });
    expect(s.outcomes('randomChoice')).toEqual(Array(ROUNDS).fill('failure'));
    expect(s.starts('c')).toBe(ROUNDS);
  });

  test('an infinite weight always wins', () => {
    expect(many(bt.randomChoice([leaf('a'), { weight: Infinity, node: succeeds('b') }])).starts('b')).toBe(
      ROUNDS,
    );
  });

  test('with nothing to draw it fails', () => {
    expect(stage(bt.randomChoice([])).outcomes('randomChoice')).toEqual(['failure']);
  });
});

describe.each([
  ['randomSequence', succeeds, fails],
  ['randomSelector', fails, succeeds],
])('%s', (kind, goesOn, ends) => {
  const abc = bt[kind]([goesOn('a'), goesOn('b'), goesOn('c')]);

  test('each child runs once, and every order comes up', () => {
    expect([...new Set(runs(many(abc)).match(/.../g))].sort()).toEqual([
      'abc',
      'acb',
      'bac',
      'bca',
      'cab',
      'cba',
    ]);
  });

  test('the seed decides the order', () => {
    expect(runs(many(abc))).toBe(runs(many(abc)));
    expect(runs(many(abc, {}, 2))).not.toBe(runs(many(abc)));
  });

  test('the first child that decides it is the last to run', () => {
    const s = many(bt[kind]([ends('a'), ends('b')]));
    expect(runs(s)).toHaveLength(ROUNDS);
    expect(new Set(s.outcomes(kind))).toEqual(new Set(s.outcomes('a')));
  });
});

describe('chance', () => {
  test.each([0, 0.3, 1, key('odds')])('the child runs that often (%#)', (odds) => {
    const s = many(bt.chance(odds, succeeds('a')), { odds: 0.8 });
    expect(s.starts('a') / ROUNDS).toBeCloseTo(typeof odds === 'number' ? odds : 0.8, 1);
  });

  test('a percentage is refused, whether given or worked out', () => {
    expect(() => bt.chance(30, leaf('a'))).toThrow('must be a number from 0 to 1, but is 30');
    const s = stage(bt.chance(key('odds'), leaf('a')), { odds: 30 });
    expect(s.takeErrors()[0].message).toContain('must be a number from 0 to 1, but is 30');
  });
});
