import * as bt from 'rx-behavior-tree';
import { fails, leaf, on, pausable, succeeds, takes } from '../support/leaves.js';
import { stage } from '../support/stage.js';

describe('sequence', () => {
  test('each child starts once the one before is done', () => {
    const s = stage(bt.sequence([leaf('a', { run: takes(10), stop: takes(20) }), succeeds('b', 10)]));
    s.advance(100);
    expect([s.times('b', 'initializing'), s.agent.outcome]).toEqual([[30], 'success']);
  });

  test('the first failure ends it', () => {
    const s = stage(bt.sequence([succeeds('a'), fails('b'), leaf('c')]));
    expect([s.starts('c'), s.agent.outcome]).toEqual([0, 'failure']);
  });
});

describe('parallel', () => {
  test.each([
    [undefined, [succeeds, succeeds, succeeds], 'success', 30],
    [undefined, [succeeds, fails, succeeds], 'failure', 20],
    [1, [fails, succeeds, fails], 'success', 20],
    [1, [fails, fails, fails], 'failure', 30],
    [2, [succeeds, fails, succeeds], 'success', 30],
    [2, [fails, fails, succeeds], 'failure', 20],
  ])('with success: %p it ends as soon as the result is certain (%#)', (success, ends, outcome, time) => {
    const s = stage(
      bt.parallel(
        ends.map((end, i) => end(`child${i}`, 10 * (i + 1))),
        { success },
      ),
    );
    s.advance(100);
    expect([s.agent.outcome, s.times('parallel', 'done')]).toEqual([outcome, [time]]);
  });

  test('its children are suspended together, and it is suspended with the last', () => {
    const s = stage(
      bt.parallel([pausable('a', { suspend: takes(50) }), pausable('b', { suspend: takes(20) })]),
    );
    s.agent.suspend();
    s.advance(100);
    expect(['a', 'b', 'parallel'].flatMap((name) => s.times(name, 'suspended'))).toEqual([50, 20, 50]);
    s.agent.resume();
    expect(['a', 'b', 'parallel'].map(s.state)).toEqual(['running', 'running', 'running']);
  });
});

describe('every composite', () => {
  const composites: [string, (children) => bt.Node<any>, bt.Outcome][] = [
    ['sequence', bt.sequence, 'success'],
    ['selector', bt.selector, 'failure'],
    ['parallel', bt.parallel, 'success'],
  ];

  test.each(composites)('an empty %s ends at once', (_, composite, outcome) => {
    expect(stage(composite([])).agent.outcome).toBe(outcome);
  });

  test.each(composites)('a %s ignores later changes to the array it was given', (_, composite) => {
    const children = [leaf('a')];
    const node = composite(children);
    children.unshift(leaf('b'));
    expect(stage(node).calls).toEqual(['a.init', 'a.run']);
  });
});

describe('lifecycle', () => {
  test('it runs init, run and stop one after another', () => {
    const s = stage(
      bt.lifecycle({ init: succeeds('sit', 10), run: fails('drink', 20), stop: succeeds('stand', 30) }),
    );
    s.advance(100);
    expect(['sit', 'drink', 'stand', 'lifecycle'].flatMap((name) => s.times(name, 'done'))).toEqual([
      10, 30, 60, 60,
    ]);
    expect(s.agent.outcome).toBe('failure');
  });

  test('a failed init skips run, and not stop', () => {
    const s = stage(bt.lifecycle({ init: fails('sit'), run: leaf('drink'), stop: succeeds('stand') }));
    expect([s.starts('drink'), s.starts('stand'), s.agent.outcome]).toEqual([0, 1, 'failure']);
  });

  test('a failed resume stops the suspended run subtree', () => {
    const s = stage(bt.lifecycle({ run: pausable('drink'), resume: fails('back') }));
    s.agent.suspend();
    s.agent.resume();
    expect([s.count('drink.resume'), s.outcomes('drink'), s.agent.outcome]).toEqual([
      0,
      ['stopped'],
      'failure',
    ]);
  });

  test('nested lifecycles stop from the inside out', () => {
    const inner = bt.lifecycle({ stop: succeeds('pay', 10) });
    const s = stage(bt.lifecycle({ run: inner, stop: succeeds('leave', 10) }));
    s.agent.stop();
    s.advance(100);
    expect([s.times('pay', 'done'), s.times('leave', 'done')]).toEqual([[10], [20]]);
  });

  test('a stop subtree reacts to the blackboard like any other', () => {
    const s = stage(bt.lifecycle({ stop: bt.selector([on('hurry', succeeds('dash')), leaf('stroll')]) }), {
      hurry: false,
    });
    s.agent.stop();
    s.bb.set('hurry', true);
    expect([s.outcomes('stroll'), s.outcomes('dash'), s.agent.outcome]).toEqual([
      ['stopped'],
      ['success'],
      'stopped',
    ]);
  });

  test('an init subtree cut short by a suspension starts over', () => {
    const s = stage(bt.lifecycle({ init: bt.wait(100, { name: 'sit' }), run: leaf('drink') }));
    s.advance(40);
    s.agent.suspend();
    s.agent.resume();
    s.advance(200);
    expect([s.outcomes('sit'), s.times('drink', 'running')]).toEqual([['stopped', 'success'], [140]]);
  });
});
