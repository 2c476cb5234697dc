import * as bt from 'rx-behavior-tree';
import { fails, key, leaf, on, succeeds, takes, throws } from '../support/leaves.js';
import { stage } from '../support/stage.js';

describe.each([
  ['forceSuccess', 'success'],
  ['forceFailure', 'failure'],
])('%s', (kind, outcome) => {
  test.each([succeeds, fails])('its outcome is fixed (%#)', (ends) => {
    expect(stage(bt[kind](ends('a'))).outcomes(kind)).toEqual([outcome]);
  });

  test('an error in the child is still reported', () => {
    const s = stage(bt[kind](leaf('a', { run: throws(new Error('broken')) })));
    expect([s.outcomes(kind), s.takeErrors().length]).toEqual([[outcome], 1]);
  });

  test('a selector sees what it makes of a child that is not ready', () => {
    const s = stage(bt.selector([bt[kind](on('no', leaf('a'))), fails('b')]), { no: 0 });
    expect(s.outcomes('selector')).toEqual([outcome]);
  });
});

test('in a selector, a delay begins when its child becomes ready', () => {
  const s = stage(bt.selector([bt.delay(30, on('alarm', leaf('flee'))), leaf('idle')]), { alarm: 0 });
  s.advance(100);
  s.bb.set('alarm', 1);
  s.advance(100);
  expect(s.times('flee', 'initializing')).toEqual([130]);
});

describe('once and atMost', () => {
  test('the count outlives activations, and each agent has its own', () => {
    const tree = bt.defineTree({}, bt.forever(bt.atMost(2, succeeds('greet', 10))));
    const s = stage(leaf('idle'));
    const agents = [s.spawn(tree), s.spawn(tree)];
    s.advance(100);
    agents[0].agent.stop();
    agents[0].agent.start();
    expect(agents.map((it) => it.starts('greet'))).toEqual([2, 2]);
  });

  test.each([
    [undefined, 1],
    ['successes', 2],
  ])('with count %s, a child that is stopped once starts %i times in all', (count, starts) => {
    const s = stage(bt.forever(on('go', bt.once(succeeds('greet', 10), { count }))), { go: 1 });
    s.bb.set('go', 0);
    s.bb.set('go', 1);
    s.frames(10);
    expect(s.starts('greet')).toBe(starts);
  });

  test('a child that is not ready uses up nothing', () => {
    const s = stage(bt.once(on('seen', succeeds('greet'))), { seen: 0 });
    s.bb.set('seen', 1);
    s.agent.start();
    s.agent.start();
    expect(s.outcomes('once')).toEqual(['failure', 'success', 'failure']);
  });

  test.each([undefined, -1, 1.5])('%s is no count', (times) => {
    expect(() => bt.atMost(times, leaf('a'))).toThrow('atMost: times must be a whole number');
  });
});

describe('forEach', () => {
  function tour(list, stops, run = takes(10)) {
    const seen = [];
    const visit = leaf('visit', { run: (ctx) => (seen.push(ctx.blackboard.get('stop')), run(ctx)) });
    return { seen, ...stage(bt.forEach(list, visit, { into: 'stop' }), { stops, stop: null }) };
  }

  test.each(['stops', (bb) => new Set(bb.stops)])(
    'it goes through the list as it was at the start (%#)',
    (list) => {
      const s = tour(list, [0, 1, 2]);
      s.bb.get('stops').length = 0;
      s.advance(100);
      expect([s.seen, s.outcomes('forEach')]).toEqual([[0, 1, 2], ['success']]);
    },
  );

  test('it fails with the first item that does', () => {
    const s = tour('stops', [1, 0, 2], (ctx) => ctx.blackboard.get('stop') > 0);
    expect([s.seen, s.outcomes('forEach')]).toEqual([[1, 0], ['failure']]);
  });

  test.each([0, 5000])('a list of %i items is done in one go', (length) => {
    const s = tour(key('stops'), Array(length).fill(1), () => true);
    expect([s.seen.length, s.outcomes('forEach')]).toEqual([length, ['success']]);
  });

  test('it resumes with its item, even if the key was used meanwhile', () => {
    const s = tour('stops', ['a', 'b']);
    s.agent.suspend();
    s.bb.set('stop', 'elsewhere');
    s.agent.resume();
    s.advance(100);
    expect(s.seen).toEqual(['a', 'a', 'b']);
  });

  test('unknown keys, and a value that is no list, are errors', () => {
    expect(() => tour('stosp', [])).toThrow('"stosp"');
    expect(tour('stops', 'abc').takeErrors()[0].message).toContain('The key "stops" must be an array');
  });
});
