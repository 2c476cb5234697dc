import * as bt from 'rx-behavior-tree';
import { instant, leaf, on, succeeds, takes } from '../support/leaves.js';
import { transparentParents } from '../support/parents.js';
import { stage } from '../support/stage.js';

describe('L7. An outcome, once decided, stands', () => {
  describe.each([bt.SUCCESS, bt.FAILURE])('%s', (outcome) => {
    const slowly = () => leaf('a', { run: takes(10, outcome), stop: takes(100) });

    test.each(['stop', 'destroy'])('L7: a node that is stopping keeps its outcome through %s', (command) => {
      const s = stage(slowly());
      s.advance(50);
      s.agent[command]();
      s.advance(100);
      expect(s.outcomes('a')).toEqual([outcome]);
    });

    test.each(transparentParents)('L7: a %s whose outcome follows keeps it through a stop', (_, wrap) => {
      const s = stage(wrap(slowly()));
      s.advance(50);
      s.agent.stop();
      s.advance(100);
      expect(s.outcomes('parent')).toEqual([outcome]);
    });

    test('L7: an invert keeps the opposite outcome through a stop', () => {
      const s = stage(bt.invert(slowly()));
      s.advance(50);
      s.agent.stop();
      s.advance(100);
      expect(s.agent.outcome).toBe(outcome === bt.SUCCESS ? bt.FAILURE : bt.SUCCESS);
    });

    test('L7: a timeout that falls due during the stop changes nothing', () => {
      const s = stage(bt.timeout(50, slowly()));
      s.advance(200);
      expect(s.agent.outcome).toBe(outcome);
    });

    test('L7: a guard that turns falsy during the stop changes nothing', () => {
      const s = stage(on('x', slowly()), { x: true });
      s.advance(50);
      s.bb.set('x', false);
      s.advance(100);
      expect(s.agent.outcome).toBe(outcome);
    });
  });

  test.each(transparentParents)('L7: eating, last in a %s, clears hungry and still succeeds', (_, wrap) => {
    for (const stop of [instant, takes(100)]) {
      const eat = leaf('eat', { run: (ctx) => ctx.blackboard.set('hungry', false), stop });
      const s = stage(on('hungry', wrap(bt.sequence([succeeds('cook', 10), eat]))), { hungry: true });
      s.advance(200);
      expect(s.agent.outcome).toBe('success');
    }
  });

  test('L7: a sequence with a step still to start has no outcome yet', () => {
    const s = stage(bt.sequence([leaf('a', { run: () => true, stop: takes(100) }), leaf('b')]));
    s.agent.stop();
    s.advance(100);
    expect([s.outcomes('a'), s.starts('b'), s.agent.outcome]).toEqual([['success'], 0, 'stopped']);
  });

  test('L7: a when that has failed stays failed if its guard returns during the stop', () => {
    const s = stage(on('x', leaf('a', { stop: takes(100) })), { x: true });
    s.bb.set('x', false);
    s.bb.set('x', true);
    s.advance(100);
    expect([s.agent.outcome, s.starts('a')]).toEqual(['failure', 1]);
  });
});

test("L7: the result of a branch's earlier run does not stand for one that has not begun", () => {
  let isTimeToSuspend = false;
  const pay = leaf('pay', { run: () => true, stop: takes(10) });
  const idle = leaf('idle', { stop: () => void (isTimeToSuspend && s.agent.suspend()) });
  const s = stage(bt.selector([on('bill', pay), idle]), { bill: true });
  s.advance(10);
  s.bb.set('bill', false);
  s.agent.start();
  isTimeToSuspend = true;
  s.bb.set('bill', true);
  s.agent.stop();
  expect([s.starts('pay'), s.agent.outcome]).toEqual([1, 'stopped']);
});
