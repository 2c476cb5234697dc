import * as bt from 'rx-behavior-tree';
import { fails, key, leaf, on, pausable, succeeds, takes } from '../support/leaves.js';
import { parents } from '../support/parents.js';
import { stage } from '../support/stage.js';

describe('L1. One shape', () => {
  const shape = ['initializing', 'running', 'stopping', 'done'];

  test.each([
    ['succeeds at once', succeeds('a'), 'success'],
    ['fails at once', fails('a'), 'failure'],
    ['succeeds later', succeeds('a', 50), 'success'],
    ['fails later', fails('a', 50), 'failure'],
    ['is stopped', leaf('a'), 'stopped'],
    ['is a wait', bt.wait(50, { name: 'a' }), 'success'],
    ['is a condition that holds', bt.condition(key('yes'), { name: 'a' }), 'success'],
    ['is a condition that does not hold', bt.condition(key('no'), { name: 'a' }), 'failure'],
    ['is a waitUntil that holds', bt.waitUntil(key('yes'), { name: 'a' }), 'success'],
    ['is a waitUntil that is stopped', bt.waitUntil(key('no'), { name: 'a' }), 'stopped'],
    ['is a when that does not hold', on('no', leaf('b'), { name: 'a' }), 'failure'],
  ])('L1: a node that %s emits the four states, then its outcome', (_, node, outcome) => {
    const s = stage(node, { yes: true, no: false });
    s.advance(100);
    s.agent.stop();
    expect(s.states('a')).toEqual(shape);
    expect(s.outcomes('a')).toEqual([outcome]);
  });

  test.each(parents)('L1: a %s has the same shape as a leaf', (_, wrap) => {
    const s = stage(wrap(leaf('a')));
    s.agent.stop();
    expect(s.states('parent')).toEqual(shape);
  });

  test('L1: a node whose init fails never emits running', () => {
    const s = stage(leaf('a', { init: () => false }));
    expect(s.trace()).toEqual(['a initializing', 'a stopping', 'a done(failure)']);
  });

  test('L1: a node whose init is cut short never emits running', () => {
    const s = stage(leaf('a', { init: takes(100) }));
    s.agent.stop();
    s.advance(200);
    expect(s.trace()).toEqual(['a initializing', 'a stopping', 'a done(stopped)']);
  });

  test('L1: done comes once, however often a stop is asked for', () => {
    const s = stage(leaf('a', { stop: takes(100) }));
    for (let i = 0; i < 4; i++) {
      s.agent.stop();
      s.advance(50);
    }
    expect(s.states('a')).toEqual(shape);
  });

  test('L1: only done carries an outcome', () => {
    const s = stage(succeeds('a'));
    expect(s.events.map((event) => event.outcome)).toEqual([undefined, undefined, undefined, 'success']);
  });

  test('L1: a guard that is only looked at emits nothing', () => {
    const s = stage(
      bt.selector([
        on('x', leaf('a'), { name: 'guarded' }),
        bt.sequence([bt.condition(key('x'), { name: 'check' }), leaf('b')], { name: 'steps' }),
        leaf('idle'),
      ]),
      { x: 0 },
    );
    s.bb.set('x', false);
    expect(s.trace('guarded', 'a', 'steps', 'check', 'b')).toEqual([]);
    expect(s.state('guarded')).toBe('none');
  });
});

describe('L2. Init and stop propagate', () => {
  describe.each(parents)('stopping a %s', (_, wrap) => {
    test('L2: it is stopping before its child, stops it once, and is done after it', () => {
      const s = stage(wrap(leaf('a', { stop: takes(100) })));
      s.clear();
      s.agent.stop();
      expect(s.trace()).toEqual(['parent stopping', 'a stopping']);
      s.advance(100);
      expect(s.trace().slice(2)).toEqual(['a done(stopped)', 'parent done(stopped)']);
      expect(s.calls).toEqual(['a.stop']);
    });

    test('L2: a stop reaches a suspended child', () => {
      const s = stage(wrap(pausable('a')));
      s.agent.suspend();
      s.clear();
      s.agent.stop();
      expect(s.trace()).toEqual(['parent stopping', 'a stopping', 'a done(stopped)', 'parent done(stopped)']);
    });
  });

  // A lifecycle is running after its own init or resume work, whatever its run subtree is doing.
  describe.each(parents.filter(([kind]) => kind !== 'lifecycle'))('starting and resuming a %s', (_, wrap) => {
    test('L2: it initializes before its child, and runs once the child does', () => {
      const s = stage(wrap(leaf('a', { init: takes(100) })));
      expect(s.trace()).toEqual(['parent initializing', 'a initializing']);
      s.clear();
      s.advance(100);
      expect(s.trace()).toEqual(['a running', 'parent running']);
    });

    test('L2: suspend and resume nest in the same way', () => {
      const s = stage(wrap(pausable('a', { suspend: takes(100), resume: takes(100) })));
      s.clear();
      s.agent.suspend();
      expect(s.trace()).toEqual(['parent suspending', 'a suspending']);
      s.advance(100);
      expect(s.trace().slice(2)).toEqual(['a suspended', 'parent suspended']);
      s.clear();
      s.agent.resume();
      expect(s.trace()).toEqual(['parent resuming', 'a resuming']);
      s.advance(100);
      expect(s.trace().slice(2)).toEqual(['a running', 'parent running']);
    });
  });

  test('L2: a parent emits running once, however many children it runs', () => {
    const s = stage(bt.sequence([succeeds('a', 10), succeeds('b', 10), leaf('c')], { name: 'p' }));
    s.advance(100);
    expect(s.states('p')).toEqual(['initializing', 'running']);
  });

  test('L2: a parent that sleeps with no child active is running', () => {
    const s = stage(bt.forever(on('x', leaf('a')), { name: 'p' }), { x: false });
    expect(s.trace()).toEqual(['p initializing', 'p running']);
  });

  test('L2: a parent that ends with no child active emits running first', () => {
    const s = stage(bt.selector([on('x', leaf('a'))], { name: 'p' }), { x: false });
    expect(s.trace()).toEqual(['p initializing', 'p running', 'p stopping', 'p done(failure)']);
  });

  test('L2: a lifecycle is running only after its init subtree', () => {
    const s = stage(bt.lifecycle({ name: 'p', init: succeeds('sit', 100), run: leaf('drink') }));
    expect([s.state('p'), s.state('sit')]).toEqual(['initializing', 'running']);
    s.advance(100);
    expect(s.times('p', 'running')).toEqual([100]);
  });

  test('L2: a lifecycle is suspended after its run subtree, and running again after its resume subtree', () => {
    const run = pausable('drink', { suspend: takes(30) });
    const s = stage(bt.lifecycle({ name: 'p', run, resume: succeeds('back', 50) }));
    s.agent.suspend();
    s.advance(100);
    s.agent.resume();
    s.advance(100);
    expect([s.times('p', 'suspended'), s.times('p', 'running')]).toEqual([[30], [0, 150]]);
  });
});
