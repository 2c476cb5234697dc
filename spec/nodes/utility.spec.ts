import * as bt from 'rx-behavior-tree';
import { BehaviorSubject } from 'rxjs';
import { fails, key, leaf, on, pausable, succeeds, takes, throws } from '../support/leaves.js';
import { stage } from '../support/stage.js';

const needs = (eat, nap, options?) =>
  bt.utility(
    [
      { score: key('hunger'), node: eat },
      { score: key('fatigue'), node: nap },
    ],
    options,
  );

test('the highest score runs, and the earlier branch wins a tie', () => {
  expect(stage(needs(leaf('eat'), leaf('nap')), { hunger: 1, fatigue: 2 }).state('nap')).toBe('running');
  expect(stage(needs(leaf('eat'), leaf('nap')), { hunger: 2, fatigue: 2 }).state('eat')).toBe('running');
});

test('a rival takes over only when it leads by more than the margin', () => {
  const s = stage(needs(leaf('eat'), leaf('nap'), { margin: 2 }), { hunger: 5, fatigue: 1 });
  s.bb.set('fatigue', 7);
  expect(s.starts('nap')).toBe(0);
  s.bb.set('hunger', 4);
  expect([s.outcomes('eat'), s.state('nap')]).toEqual([['stopped'], 'running']);
});

test('the hand-over waits for done, and goes by the scores of that moment', () => {
  const s = stage(needs(leaf('eat', { stop: takes(50) }), leaf('nap')), { hunger: 5, fatigue: 1 });
  s.bb.set('fatigue', 7);
  s.advance(20);
  s.bb.set('fatigue', 1);
  s.advance(30);
  expect([s.times('eat', 'initializing'), s.starts('nap')]).toEqual([[0, 50], 0]);
});

test.each([0, -1, NaN, undefined])('a score of %s rules a branch out, whatever the margin', (hunger) => {
  const s = stage(needs(pausable('eat'), leaf('nap'), { margin: 9, preempt: 'suspend' }), {
    hunger: 5,
    fatigue: 1,
  });
  s.bb.set('hunger', hunger);
  expect([s.outcomes('eat'), s.state('nap')]).toEqual([['stopped'], 'running']);
  s.bb.set('fatigue', 0);
  expect(s.outcomes('utility')).toEqual(['failure']);
});

test('a branch that is not ready is left out until it is', () => {
  const s = stage(needs(on('food', leaf('eat')), leaf('nap')), { hunger: 5, fatigue: 1, food: 0 });
  expect(s.state('nap')).toBe('running');
  s.bb.set('food', 1);
  expect(s.state('eat')).toBe('running');
});

test('a branch that failed is not tried again for a drifting score, but is for a new guard value', () => {
  const s = stage(needs(on('food', fails('eat')), leaf('nap')), { hunger: 5, fatigue: 1, food: 1 });
  s.bb.set('hunger', 6);
  expect([s.starts('eat'), s.starts('nap')]).toEqual([1, 1]);
  s.bb.set('food', 2);
  expect(s.starts('eat')).toBe(2);
});

test('a branch that failed is tried again when its score has been 0 and comes back', () => {
  const s = stage(needs(fails('eat'), leaf('nap')), { hunger: 5, fatigue: 1 });
  s.bb.set('hunger', 0);
  s.bb.set('hunger', 5);
  expect(s.starts('eat')).toBe(2);
});

test('it succeeds when a branch does, though others still score', () => {
  const s = stage(needs(succeeds('eat'), leaf('nap')), { hunger: 5, fatigue: 1 });
  expect([s.outcomes('utility'), s.starts('nap')]).toEqual([['success'], 0]);
});

test('a suspended branch resumes when the interrupter has met its need', () => {
  const eat = leaf('eat', { run: (ctx) => ctx.blackboard.set('hunger', 0) });
  const s = stage(needs(eat, pausable('nap'), { preempt: 'suspend' }), { hunger: 0, fatigue: 1 });
  s.bb.set('hunger', 5);
  expect([s.outcomes('eat'), s.count('nap.resume'), s.starts('nap')]).toEqual([['success'], 1, 1]);
});

test('its scores are its entry guards, and may be Observables', () => {
  const score = new BehaviorSubject(0);
  const s = stage(bt.selector([bt.utility([{ score, node: leaf('eat') }]), leaf('idle')]));
  expect(s.starts('utility')).toBe(0);
  score.next(1);
  expect(s.state('eat')).toBe('running');
});

test('a score that throws is reported and rules out only its own branch', () => {
  const s = stage(
    bt.utility([
      { score: throws(new Error('no data')), node: leaf('eat') },
      { score: 0.1, node: leaf('nap') },
    ]),
  );
  expect([s.state('nap'), s.takeErrors().length]).toEqual(['running', 1]);
});

test.each([
  [() => bt.utility([leaf('eat')]), 'branch 0 must be { score, node }, but is a node'],
  [() => bt.utility([{ score: '1', node: leaf('eat') }]), 'branch 0: score must be a number'],
  [() => bt.utility([{ score: 1 }]), 'branch 0: node must be a node'],
  [() => bt.utility([], { margin: -1 }), 'margin must be a number, 0 or more'],
])('bad arguments are refused (%#)', (make, message) => expect(make).toThrow(message));

test('utility reads scores and entry guards in the order of its branches, which recordings rely on', () => {
  const calls: string[] = [];
  const noted = (name: string, value: number) => ({ poll: () => (calls.push(name), value) });
  const branches = [
    { score: noted('a', 1), node: leaf('a') },
    { score: noted('b', 2), node: bt.when(noted('b is ready', 0), leaf('b')) },
    { score: noted('c', 3), node: leaf('c') },
  ];
  stage(bt.utility(branches));
  expect(calls).toEqual(['a', 'b', 'b is ready', 'c']);
});
