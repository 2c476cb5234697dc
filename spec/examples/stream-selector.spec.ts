import fc from 'fast-check';
import * as bt from 'rx-behavior-tree';
import { createStage } from 'rx-behavior-tree/testing';
import { streamSelector } from '../../examples/07-stream-selector.js';
import { endless, instant, key, leaf, takes } from '../support/leaves.js';

const KEYS = ['a', 'b', 'c'];
const builtIn = (branches) => bt.selector(branches.map(({ guard, node }) => bt.when(guard, node)));

const duration = fc.constantFrom(0, 10, 30);
const plan = fc.record({
  init: duration,
  run: duration,
  stop: duration,
  result: fc.constantFrom(true, false, undefined),
});
const plans = fc.tuple(plan, plan, plan);
const value = fc.integer({ min: 0, max: 2 });
const values = fc.record({ a: value, b: value, c: value });
const write = fc.record({ patch: fc.dictionary(fc.constantFrom(...KEYS), value, { minKeys: 1 }) });
const time = fc.record({ ms: fc.constantFrom(5, 10, 50) });
const command = (...names: string[]) => fc.record({ command: fc.constantFrom(...names) });
const steps = (...kinds) => fc.array(fc.oneof(...kinds), { maxLength: 20, size: 'max' });

/** The hook calls that each step leads to, and the tree's outcome. */
function play(selector, plans, values, steps) {
  const work = (ms) => (ms ? takes(ms) : instant);
  const branches = plans.map(({ init, run, stop, result }, index) => ({
    guard: key(KEYS[index]),
    node: leaf(KEYS[index], {
      init: work(init),
      run: result === undefined ? endless : run ? takes(run, result) : () => result,
      stop: work(stop),
    }),
  }));
  const stage = createStage();
  const { agent, bb, calls } = stage.spawn(bt.defineTree<any>(values, selector(branches)));
  const log = [...steps, { ms: 500 }].map(({ patch, ms, command }) => {
    if (patch) bb.patch(patch);
    else if (ms) stage.advance(ms);
    else void agent[command]();
    return calls.splice(0).join();
  });
  // A stream cannot give its result before its branch is done, so a stop that comes in between makes it 'stopped'.
  const outcome = steps.some(({ command }) => command === 'stop') ? agent.state : agent.outcome;
  stage.close();
  return { log, outcome };
}

function expectSame(plans, steps) {
  const property = fc.property(plans, values, steps, (...input) => {
    expect(play(streamSelector, ...input)).toEqual(play(builtIn, ...input));
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
}

describe('the selector written as a stream makes the same hook calls as the built-in one', () => {
  test('under writes and time', () => expectSame(plans, steps(write, time)));
  test('under a stop', () => expectSame(plans, steps(write, time, write, time, command('stop'))));
  test('under suspension', () => expectSame(plans, steps(write, time, command('suspend', 'resume'))));
});
