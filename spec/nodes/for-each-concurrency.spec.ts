import * as bt from 'rx-behavior-tree';
import { loadTree } from 'rx-behavior-tree/formats';
import { record, replay } from 'rx-behavior-tree/persistence';
import { file, messagesOf } from '../formats/json-support.js';
import { DEPLOYS, manualWorld, restored, saved } from '../support/persistence.js';
import { emptyStage, line, stage } from '../support/stage.js';

const KEYS = { jobs: [30, 10, 15, 20], job: 0 };
let log: string[];
beforeEach(() => (log = []));

const note = (what: string) =>
  bt.action<any>(({ blackboard, now }) => void log.push(`${now} ${what} ${blackboard.get('job')}`), {
    name: what,
  });
const takeTime = bt.wait<any>((bb) => bb.job, { name: 'work' });
const job = bt.sequence([takeTime, note('did')]);
const each = (concurrency?: number, child: bt.Node<any> = job) =>
  bt.forEach<any, unknown, never, 'job', 'jobs'>('jobs', child, { into: 'job', concurrency });
const TWO_AT_ONCE = ['10 did 10', '25 did 15', '30 did 30', '45 did 20'];

describe('forEach with concurrency', () => {
  it('runs that many items at once, each with its own key, and succeeds after the last', () => {
    const { advance, agent, bb } = stage(each(2), KEYS);
    advance(44);
    expect(agent.state).toBe('running');
    advance(1);
    expect([log, agent.outcome, bb.get('job')]).toEqual([TWO_AT_ONCE, 'success', 0]);
  });

  it.each([[[]], [[5]]])('succeeds with fewer items than workers: %j', (jobs) => {
    const { advance, agent } = stage(each(256), { ...KEYS, jobs });
    advance(5);
    expect([log.length, agent.outcome]).toEqual([jobs.length, 'success']);
  });

  it('gets through a long list of instant items in one call', () => {
    const { agent } = stage(each(3, note('did')), { ...KEYS, jobs: [...Array(5000).keys()] });
    expect([new Set(log).size, agent.outcome]).toEqual([5000, 'success']);
  });

  it('a failure stops the other runs, whose clean-up still sees their items, and starts no more', () => {
    const run = bt.sequence([takeTime, bt.condition<any>((bb) => bb.job !== 10)]);
    const stop = bt.sequence([bt.wait(5), note('left')]);
    const { advance, agent } = stage(each(2, bt.lifecycle({ run, stop })), KEYS);
    advance(100);
    expect([log.sort(), agent.outcome]).toEqual([['15 left 10', '15 left 30'], 'failure']);
  });

  it('a worker takes its next item only when its slow stop is over', () => {
    const child = bt.lifecycle({ init: note('began'), run: takeTime, stop: bt.wait(7) });
    stage(each(2, child), KEYS).advance(100);
    expect(log).toEqual(['0 began 30', '0 began 10', '17 began 15', '37 began 20']);
  });

  it('a suspension keeps the item and the time left of every run', () => {
    const { advance, agent } = stage(each(2), KEYS);
    advance(12);
    agent.suspend();
    advance(100);
    agent.resume();
    advance(100);
    expect(log).toEqual(['10 did 10', '125 did 15', '130 did 30', '145 did 20']);
  });

  it('one inside another has a key for each pair of runs', () => {
    const inner = bt.forEach((bb: any) => [bb.job, bb.job + 1], job, { into: 'job', concurrency: 2 });
    stage(each(2, inner), { ...KEYS, jobs: [10, 20] }).advance(100);
    expect(log).toEqual(['10 did 10', '11 did 11', '20 did 20', '21 did 21']);
  });

  it('with 1, items take turns and the outer key is still not written', () => {
    const { advance, bb } = stage(each(1), KEYS);
    advance(100);
    expect([log, bb.get('job')]).toEqual([['30 did 30', '40 did 10', '55 did 15', '75 did 20'], 0]);
  });

  it('a replay has the same events as the run that was recorded', () => {
    const tree = bt.defineTree(KEYS, each(2));
    const { world } = manualWorld();
    const [live, replayed] = [[], []] as string[][];
    const recorder = record(world);
    world.events$.subscribe((event) => live.push(line(event)));
    world.spawn(tree, { id: 'a' });
    world.advance(100);
    const playback = replay(recorder.take(), { trees: [tree] });
    playback.world.events$.subscribe((event) => replayed.push(line(event)));
    playback.run();
    expect([log, live.at(-1)]).toEqual([TWO_AT_ONCE, expect.stringContaining('success')]);
    expect(replayed).toEqual(live);
  });

  it('a restored agent goes on with the same items', () => {
    const tree = bt.defineTree(KEYS, each(2));
    const { world } = manualWorld();
    world.spawn(tree, { id: 'a' });
    world.advance(12);
    const next = restored(saved(world), { trees: [tree] });
    next.world.advance(100);
    expect([log, next.errors]).toEqual([TWO_AT_ONCE, []]);
  });

  describe.each(DEPLOYS)('after a %s', (_, deploy) => {
    function change(from: bt.Node<any>, to: bt.Node<any>) {
      const [before, after] = [from, to].map((root) => bt.defineTree(KEYS, root));
      const old = manualWorld();
      old.world.spawn(before, { id: 'a' });
      old.world.advance(12);
      log = [];
      const { world, errors } = deploy(old, before, after);
      world.advance(200);
      expect([world.agents.get('a')!.outcome, errors]).toEqual(['success', []]);
      return log.map((text) => Number(text.split(' ')[2])).sort();
    }

    it('a changed child goes on with the items that are left', () => {
      expect(change(each(2), each(2, bt.sequence([takeTime, note('made')])))).toEqual([15, 20, 30]);
    });

    it('a replaced child loses no item', () => {
      expect(change(each(2), each(2, bt.delay(5, note('made'))))).toEqual(
        expect.arrayContaining([15, 20, 30]),
      );
    });

    it.each([
      [2, 1],
      [1, 2],
    ])('a change of concurrency from %s to %s goes on with the list', (from, to) => {
      expect(change(each(from), each(to))).toEqual(from === 1 ? [10, 15, 20, 30] : [15, 20, 30]);
    });

    it.each([
      [2, 3],
      [3, 2],
      [undefined, 2],
      [2, undefined],
      [undefined, 1],
      [1, undefined],
    ])('a change of concurrency from %s to %s starts the list again', (from, to) => {
      expect(change(each(from), each(to))).toEqual([10, 15, 20, 30]);
    });
  });

  it.each([0, 1.5, 257, Infinity])('a concurrency of %s is refused', (concurrency) => {
    expect(() => each(concurrency)).toThrow(
      `forEach: concurrency must be a whole number, from 1 to 256, but is ${concurrency}.`,
    );
  });

  it('a file can give it, within the same limit', () => {
    const text = (concurrency: number) =>
      file({ type: 'forEach', list: 'jobs', into: 'job', concurrency, child: 'job' });
    const options = { nodes: { job }, blackboard: KEYS };
    const { spawn, advance } = emptyStage();
    spawn(loadTree(text(2), options));
    advance(100);
    expect(log).toEqual(TWO_AT_ONCE);
    expect(messagesOf(text(257), options)).toEqual([
      'forEach: "concurrency" must be a whole number, from 1 to 256, but is 257.',
    ]);
  });
});
