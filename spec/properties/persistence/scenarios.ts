import fc from 'fast-check';
import { scenarios, withoutMixedGuards } from '../generators.js';
import type { NodeSpec, Scenario } from '../scenario.js';
import { edit, type Edit } from './edits.js';

/** Saves and restores, has the steps that follow go to the next agent, changes that agent's speed, or resets it. */
export type SaveStep = { do: 'save' | 'next agent' | 'scale' | 'reset' };
/** Changes the tree, by a reload or by restoring a snapshot under the new one. */
export type ChangeStep = { do: 'reload' | 'restore'; edits: Edit[] };

/** Random scenarios with runs of further steps at random places. They have no stalls, after which the leaves' timers would tie. */
function sprinkled<Extra>(step: fc.Arbitrary<Extra>, most: number): fc.Arbitrary<Scenario<Extra>> {
  const run = fc.oneof(fc.tuple(step), fc.tuple(step), fc.tuple(step, step));
  const runs = fc.array(fc.tuple(fc.nat(50), run), { minLength: 1, maxLength: most, size: 'max' });
  return fc.tuple(scenarios, runs).map(([scenario, runs]) => {
    const script: Scenario<Extra>['script'] = scenario.script.filter((step) => step.do !== 'stall');
    for (const [at, steps] of runs) script.splice(at % (script.length + 1), 0, ...steps);
    return withoutMixedGuards({ ...scenario, script });
  });
}

/** A stream leaf or an appraisal has no memory in which to keep a deadline, so after a restore it begins anew. */
function withKeptDeadlines(node: NodeSpec): NodeSpec {
  const children = node.children.map(withKeptDeadlines);
  if (node.kind === 'fromStream') return { ...node, kind: 'wait', options: {} };
  const options = Object.entries(node.options).filter(
    ([key]) => node.kind !== 'distractible' || key !== 'ms',
  );
  return { ...node, children, options: Object.fromEntries(options) };
}

/** An abort leaves the Promises of a `stop` subtree to run on. Nobody waits for them, so what they write is in no save. */
function withoutLateCleanUp(node: NodeSpec): NodeSpec {
  if (node.kind !== 'lifecycle') return { ...node, children: node.children.map(withoutLateCleanUp) };
  return JSON.parse(JSON.stringify(node), (key, it) => (key === 'writesLast' ? undefined : it));
}

const saves = sprinkled<SaveStep>(
  fc.record({
    do: fc.constantFrom('save', 'save', 'save', 'save', 'next agent', 'next agent', 'scale', 'reset'),
  }),
  10,
).map((scenario) => ({ ...scenario, tree: withoutLateCleanUp(withKeptDeadlines(scenario.tree)) }));

/** The order in which listeners subscribe again to one stream is open, so no more than `most` are kept. */
function withListeners<T>(most: number, scenario: T, mayPoll = true): T {
  let count = 0;
  return JSON.parse(JSON.stringify(scenario), (key, it) => {
    if (key === 'sensor' && ['stream', 'observe'].includes(it) && ++count > most)
      return mayPoll ? 'poll' : undefined;
    return it?.kind === 'waitFor' && ++count > most ? { ...it, kind: 'wait', options: {} } : it;
  });
}

/** One to three agents, whose world is saved now and then. */
export const saveScenarios = fc
  .tuple(saves, fc.nat(2))
  .map(([scenario, companions]) =>
    withListeners(companions ? 0 : 1, { ...scenario, setup: { ...scenario.setup, companions } }),
  );

/**
 * A turn's time is no whole number, so at another world time rounding may break its tie with a timer the other way.
 * This period divides the time between the worlds, and seldom meets a timer.
 */
const withoutTies = <T>(evaluation: T) => (typeof evaluation === 'number' ? ((3000 / 128) as T) : evaluation);

/** One agent, on a manual clock: on a scheduler each world has frames of its own. */
export const moveScenarios = saves.map((it) =>
  withListeners(1, {
    ...it,
    setup: { ...it.setup, clock: undefined, evaluation: withoutTies(it.setup.evaluation) },
  }),
);

/** One agent, whose tree is changed now and then. */
export function changeScenarios(ways: ChangeStep['do'][]) {
  const edits = fc.array(edit, { minLength: 1, maxLength: 2 });
  return sprinkled<ChangeStep>(fc.record({ do: fc.constantFrom(...ways), edits }), 6);
}

/** A reload reads every guard again. That shows if one was waiting for a poll or a turn, or if its stream has failed. */
function withFreshGuards<T>(scenario: T): T {
  return JSON.parse(JSON.stringify(scenario), (key, it) => {
    if (key === 'evaluation' && typeof it === 'number') return undefined;
    return it?.sensor ? { ...it, sensor: 'observe', throwsOn: undefined } : it;
  });
}

/** One agent, whose tree is built again and reloaded now and then. */
export const rebuildScenarios = sprinkled(fc.constant<ChangeStep>({ do: 'reload', edits: [] }), 6)
  .map(withFreshGuards)
  .map((scenario) => withListeners(1, scenario, false));
