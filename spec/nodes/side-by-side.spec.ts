import * as bt from 'rx-behavior-tree';
import { fails, leaf, succeeds, takes } from '../support/leaves.js';
import { stage } from '../support/stage.js';

describe('race', () => {
  test.each([
    ['success', succeeds],
    ['failure', fails],
  ])('the first %s is the result, once the others have stopped', (outcome, ends) => {
    const s = stage(bt.race([leaf('slow', { stop: takes(50) }), ends('quick', 10)]));
    s.advance(100);
    expect([s.outcomes('race'), s.outcomes('slow')]).toEqual([[outcome], ['stopped']]);
    expect(s.times('race', 'done')).toEqual([60]);
  });

  test('an empty race is refused', () => {
    expect(() => bt.race([])).toThrow('race needs at least one child');
  });
});

describe('waitAll', () => {
  test.each([
    ['success', succeeds],
    ['failure', fails],
  ])('after a %s the others run to their end', (outcome, ends) => {
    const s = stage(bt.waitAll([ends('quick'), succeeds('slow', 30)]));
    s.advance(100);
    expect([s.outcomes('waitAll'), s.outcomes('slow')]).toEqual([[outcome], ['success']]);
    expect(s.times('waitAll', 'done')).toEqual([30]);
  });

  test('with no children it succeeds', () => {
    expect(stage(bt.waitAll([])).outcomes('waitAll')).toEqual(['success']);
  });
});

describe('service', () => {
  test('the work comes before the child, then periodically until the child ends', () => {
    const s = stage(bt.service(20, fails('scan'), succeeds('walk', 50)));
    expect(s.calls.indexOf('scan.run')).toBeLessThan(s.calls.indexOf('walk.init'));
    s.advance(200);
    expect(s.times('scan', 'initializing')).toEqual([0, 20, 40]);
    expect(s.outcomes('service')).toEqual(['success']);
  });

  test('a hook can make the child ready', () => {
    const child = bt.when((bb) => bb.target, leaf('chase'));
    const s = stage(bt.selector([bt.service(20, (ctx) => ctx.blackboard.set('target', 1), child)]), {
      target: 0,
    });
    expect(s.state('chase')).toBe('running');
  });

  test('slow work never overlaps itself, and is stopped with the child', () => {
    const s = stage(bt.service(20, succeeds('scan', 30), fails('walk', 50)));
    s.advance(200);
    expect(s.times('scan', 'initializing')).toEqual([0, 40]);
    expect(s.outcomes('scan')).toEqual(['success', 'stopped']);
    expect(s.outcomes('service')).toEqual(['failure']);
  });

  test('a period of 0 means each frame', () => {
    const s = stage(bt.service(0, succeeds('scan'), leaf('walk')));
    s.frames(2);
    expect(s.times('scan', 'initializing')).toEqual([0, 10, 20]);
  });

  test('a suspension pauses the period', () => {
    const s = stage(bt.service(20, succeeds('scan'), leaf('walk')));
    s.advance(5);
    s.agent.suspend();
    s.advance(100);
    s.agent.resume();
    s.advance(20);
    expect(s.times('scan', 'initializing')).toEqual([0, 120]);
  });
});
