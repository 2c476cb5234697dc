import * as bt from 'rx-behavior-tree';
import { NEVER } from 'rxjs';
import { flush } from '../support/async.js';
import { fails, key, leaf, on, succeeds, takes, throws } from '../support/leaves.js';
import { stage } from '../support/stage.js';

const doneOf = (s, name: string) => s.eventsOf(name).find(({ state }) => state === 'done');

describe.each<[string, (s) => void]>([
  ['destroy', (s) => s.agent.destroy()],
  ['an abort', (s) => s.bb.set('alarm', true)],
])('L6. On %s', (_, end) => {
  function ended(stop, before = (_s) => {}) {
    const drink = bt.lifecycle({ name: 'drink', run: leaf('sip'), stop });
    const outer = bt.action({ name: 'outer', run: () => NEVER });
    const root = bt.selector([on('alarm', leaf('fight')), bt.parallel([drink, outer])], { preempt: 'abort' });
    const s = stage(root, { alarm: false, paid: false });
    before(s);
    end(s);
    return s;
  }
  const runs = (s) => s.calls.filter((call) => /^[a-c]\.run/.test(call));

  test('L6: a stop subtree of actions, conditions and plain composites runs whole', () => {
    const s = ended(bt.sequence([succeeds('a'), bt.selector([bt.condition(key('paid')), succeeds('b')])]));
    expect(runs(s)).toEqual(['a.run', 'b.run']);
    expect(doneOf(s, 'drink')).not.toHaveProperty('cleanUp');
    const trace = s.trace();
    expect(trace.slice(0, trace.indexOf('parallel done(stopped)') + 1)).toContain('drink done(stopped)');
    expect(
      trace.indexOf('fight initializing') < 0 ||
        trace.indexOf('fight initializing') > trace.indexOf('parallel done(stopped)'),
    ).toBe(true);
  });

  test('L6: none of its work is waited for, and a Promise is left to run', async () => {
    const pay = leaf('a', { run: async ({ blackboard }) => (await null, blackboard.set('paid', true)) });
    const s = ended(bt.sequence([pay, succeeds('b', 100), leaf('c', { run: () => bt.RUNNING })]));
    expect([runs(s), s.outcomes('drink')]).toEqual([['a.run', 'b.run', 'c.run'], ['stopped']]);
    expect(doneOf(s, 'drink').cleanUp).toBe('cancelled');
    await flush();
    expect([s.bb.get('paid'), s.world.stats()]).toMatchObject([true, { timers: 0, frameWork: 0 }]);
  });

  test.each([
    ['wait', bt.wait(1)],
    ['timeout', bt.timeout(1, succeeds('b'))],
    ['waitUntil', bt.waitUntil(key('paid'))],
    ['waitFor', bt.waitFor(NEVER)],
    ['an action that holds', bt.action({})],
  ])('L6: one with %s in it is skipped whole, and done says so', (_, node) => {
    const s = ended(bt.sequence([succeeds('a'), node as never]));
    expect([runs(s), doneOf(s, 'drink').cleanUp]).toEqual([[], 'skipped']);
  });

  test('L6: a stop subtree inside one runs too', () => {
    const s = ended(bt.lifecycle({ run: succeeds('a'), stop: succeeds('b') }));
    expect(runs(s)).toEqual(['a.run', 'b.run']);
  });
});

describe('R6. What done says', () => {
  test('R6: a stop that is cut short by destroy is marked as cancelled', () => {
    const s = stage(leaf('a', { stop: takes(100) }));
    void s.agent.stop();
    s.agent.destroy();
    expect(doneOf(s, 'a').cleanUp).toBe('cancelled');
  });

  test.each([
    ['returns false', leaf('a', { stop: () => false })],
    ['throws', leaf('a', { stop: throws('no') })],
    ['is a subtree that fails', bt.lifecycle({ name: 'a', stop: fails('part', 10) })],
    ['is a subtree that throws', bt.lifecycle({ name: 'a', stop: leaf('part', { run: throws('no') }) })],
  ])('R6: a stop that %s is reported once, and marked', (_, root) => {
    const s = stage(root);
    void s.agent.stop();
    s.advance(10);
    expect([doneOf(s, 'a'), s.takeErrors().length]).toMatchObject([
      { outcome: 'stopped', cleanUp: 'failed' },
      1,
    ]);
  });

  test('R6: the root has the error that failed the tree, and not one that was got over', () => {
    const [first, second] = [new Error('first'), new Error('second')];
    const thrower = (error) =>
      bt.action(() => {
        throw error;
      });
    const s = stage(
      bt.parallel([bt.sequence([bt.wait(5), thrower(second)]), bt.forceSuccess(thrower(first))], {
        name: 'root',
      }),
    );
    s.advance(5);
    expect([doneOf(s, 'root').error, s.takeErrors().length]).toEqual([second, 2]);
  });

  test('R6: the root has the error of an entry guard too', () => {
    const s = stage(bt.selector([bt.when((bb: any) => bb.x.y, leaf('a'))], { name: 'root' }), { x: null });
    expect(doneOf(s, 'root').error).toBe(s.takeErrors()[0].cause);
  });
});

describe('the cause of a start after a slow stop', () => {
  const slow = leaf('drink', { stop: takes(100) });
  const score = (name, factor) => ({ score: (bb: any) => bb[name] * factor, node: leaf(name) });
  const causeOf = (s, name) => s.eventsOf(name)[0].cause.keys;

  describe.each([
    ['selector', bt.selector([on('fire', leaf('fire')), on('noise', leaf('noise')), slow])],
    ['utility', bt.utility([score('fire', 3), score('noise', 2), { score: 1, node: slow }])],
    [
      'match',
      bt.match((bb: any) => (bb.fire ? 'fire' : bb.noise ? 'noise' : 'drink'), {
        fire: leaf('fire'),
        noise: leaf('noise'),
        drink: slow,
      }),
    ],
  ])('of a %s', (_, root) => {
    test('is the change that altered the choice', () => {
      const s = stage(root as never, { fire: 0, noise: 0 });
      s.bb.set('noise', 1);
      s.bb.set('fire', 1);
      s.advance(100);
      expect(causeOf(s, 'fire')).toEqual(['fire']);
    });

    test('is not one that left the choice as it was', () => {
      const s = stage(root as never, { fire: 0, noise: 0 });
      s.bb.set('noise', 1);
      s.bb.set('fire', false);
      s.advance(100);
      expect(causeOf(s, 'noise')).toEqual(['noise']);
    });
  });
});
