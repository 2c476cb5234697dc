import * as bt from 'rx-behavior-tree';
import { fails, key, leaf, pausable, succeeds, takes, throws } from '../support/leaves.js';
import { stage } from '../support/stage.js';

describe('match', () => {
  test('it follows the value, and never starts a case that went stale during a stop', () => {
    const cases = { a: leaf('a', { stop: takes(50) }), b: leaf('b'), c: leaf('c') };
    const s = stage(bt.match(key('mode'), cases), { mode: 'a' });
    s.bb.set('mode', 'b');
    s.bb.set('mode', 'c');
    s.advance(50);
    expect([s.starts('b'), s.times('c', 'initializing')]).toEqual([0, [50]]);
  });

  test.each([0, false, null])('%s names a case like any other value', (mode) => {
    const s = stage(bt.match(key('mode'), { [String(mode)]: leaf('it') }), { mode });
    expect(s.state('it')).toBe('running');
  });

  test('values with no case share one run of otherwise', () => {
    const s = stage(bt.match(key('mode'), { a: leaf('a') }, { otherwise: leaf('rest') }), { mode: 'x' });
    s.bb.set('mode', 'toString');
    expect([s.state('rest'), s.starts('rest')]).toEqual(['running', 1]);
  });

  test('with no case and no otherwise it fails, and is not ready', () => {
    const s = stage(bt.selector([bt.match(key('mode'), { a: leaf('a') }), leaf('idle')]), { mode: 'x' });
    expect(s.starts('match')).toBe(0);
    s.bb.set('mode', 'a');
    s.bb.set('mode', 'x');
    expect([s.outcomes('match'), s.state('idle')]).toEqual([['failure'], 'running']);
  });

  test('a case that ends by setting the value back resumes the suspended one', () => {
    const fight = leaf('fight', { run: (ctx) => ctx.blackboard.set('mode', 'patrol') });
    const s = stage(bt.match(key('mode'), { patrol: pausable('patrol'), fight }, { preempt: 'suspend' }), {
      mode: 'patrol',
    });
    s.bb.set('mode', 'fight');
    expect([s.outcomes('fight'), s.count('patrol.resume')]).toEqual([['success'], 1]);
  });

  test('a case that ends while it is still named ends the match, and the suspended ones', () => {
    const cases = { patrol: pausable('patrol'), fight: succeeds('fight') };
    const s = stage(bt.match(key('mode'), cases, { preempt: 'suspend' }), { mode: 'patrol' });
    s.bb.set('mode', 'fight');
    expect([s.outcomes('match'), s.outcomes('patrol')]).toEqual([['success'], ['stopped']]);
  });

  test('cases must be an object of nodes', () => {
    expect(() => bt.match(key('mode'), [leaf('a')])).toThrow('the cases must be an object');
    expect(() => bt.match(key('mode'), { a: () => {} })).toThrow('case "a" must be a node');
  });
});

describe('ifElse', () => {
  test('it switches both ways', () => {
    const s = stage(bt.ifElse(key('wet'), leaf('hide'), leaf('play')), { wet: 0 });
    s.bb.set('wet', 1);
    s.bb.set('wet', 2);
    s.bb.set('wet', 0);
    expect([s.outcomes('hide'), s.starts('play')]).toEqual([['stopped'], 2]);
  });

  test('with reactive off it chooses once', () => {
    const s = stage(bt.ifElse(key('wet'), leaf('hide'), leaf('play'), { reactive: false }), { wet: 0 });
    s.bb.set('wet', 1);
    expect(s.state('play')).toBe('running');
  });

  test('a failure of one branch does not lead to the other', () => {
    const s = stage(bt.ifElse(key('wet'), fails('hide'), leaf('play')), { wet: 1 });
    expect([s.outcomes('ifElse'), s.starts('play')]).toEqual([['failure'], 0]);
  });

  test('a branch that succeeds by turning the guard round ends it', () => {
    const dry = leaf('dry', { run: (ctx) => ctx.blackboard.set('wet', 0), stop: takes(20) });
    const s = stage(bt.ifElse(key('wet'), dry, leaf('play')), { wet: 1 });
    s.advance(20);
    expect([s.outcomes('ifElse'), s.starts('play')]).toEqual([['success'], 0]);
  });

  test('a guard that throws starts neither branch', () => {
    const s = stage(bt.ifElse(throws(new Error('no data')), leaf('hide'), leaf('play')));
    expect([s.outcomes('ifElse'), s.calls, s.takeErrors().length]).toEqual([['failure'], [], 1]);
  });
});
