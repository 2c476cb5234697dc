import * as bt from 'rx-behavior-tree';
import { createStage, leaf, takes, throws } from 'rx-behavior-tree/testing';
import { map, merge } from 'rxjs';
import { TestScheduler } from 'rxjs/testing';

const tree = bt.defineTree(
  { alarm: false },
  bt.selector([
    bt.when((bb) => bb.alarm, leaf('fight', { run: takes(2) })),
    leaf('drink', { stop: takes(3) }),
  ]),
);

describe('a trace', () => {
  it('reads as a timeline in an inline snapshot', () => {
    const stage = createStage();
    const guard = stage.spawn(tree);
    stage.advance(7);
    guard.bb.set('alarm', true);
    stage.advance(3);
    expect(guard.timeline('drink', 'fight')).toMatchInlineSnapshot(`
      "0  drink initializing
      0  drink running
      7  drink stopping
      10 drink done(stopped)
      10 fight initializing
      10 fight running"
    `);
  });

  it('shows errors, and hides rounding in times', () => {
    const stage = createStage();
    const a = stage.spawn(bt.defineTree({}, leaf('a')));
    stage.frames(3, 0.1);
    a.clear();
    a.finish('a', new Error('jammed'));
    expect(a.timeline()).toBe('0.3 a stopping\n0.3 a done(failure): Error: jammed');
  });

  it('refuses a misspelt name, but not that of nodes which never ran', () => {
    const a = createStage().spawn(bt.defineTree({}, bt.sequence([leaf('walk'), leaf('sit'), leaf('sit')])));
    expect(() => a.starts('wakl')).toThrow(/no node "wakl"/);
    expect(a.starts('sit')).toBe(0);
  });

  it('finds a node by its path', () => {
    const guard = createStage().spawn(tree);
    const { path } = guard.eventsOf('drink')[0].node;
    expect(guard.states(path)).toEqual(['initializing', 'running']);
  });
});

describe('a stage', () => {
  it('draws the same random numbers in every run', () => {
    const nap = bt.defineTree({}, bt.wait([0, 1000]));
    const [first, second] = [createStage(), createStage()].map((stage) => {
      const actor = stage.spawn(nap);
      stage.advance(1000);
      return actor.times('wait', 'done');
    });
    expect(first).toEqual([second[0]]);
  });

  it('leaves an agent unstarted when asked to', () => {
    expect(createStage().spawn(tree, { start: false }).events).toEqual([]);
  });

  it('throws on closing for errors that were not taken, those of its clean-up too', () => {
    const stage = createStage();
    stage.spawn(bt.defineTree({}, leaf('a', { run: throws(new Error('taken')) })));
    stage.takeErrors();
    stage.spawn(bt.defineTree({}, leaf('b', { run: throws(new Error('early')) })));
    stage.spawn(bt.defineTree({}, leaf('c', { stop: throws(new Error('late')) })));
    expect(stage.close).toThrow(/:\n- .*early.*\n- .*late.*$/);
    expect(stage.world.agents.size).toBe(0);
  });

  it('runs on a TestScheduler, for marble tests', () => {
    const clock = new TestScheduler((actual, expected) => expect(actual).toEqual(expected));
    clock.run(({ cold, expectObservable }) => {
      const { agent, bb } = createStage({ clock }).spawn(tree);
      bb.connect('alarm', cold('--t', { t: true }));
      const initials = (node) => agent.node(node).pipe(map(({ state }) => state[0]));
      expectObservable(initials('drink')).toBe('--s--d');
      expectObservable(initials('fight')).toEqual(
        cold('5ms (ir)').pipe((start$) => merge(start$, cold('7ms (sd)'))),
      );
    });
  });
});
