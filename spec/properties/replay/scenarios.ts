import fc from 'fast-check';
import { queueScenarios, scenarios, withConcurrency, withoutMixedGuards } from '../generators.js';
import { edit, type Edit } from '../persistence/edits.js';
import type { Scenario } from '../scenario.js';

const STEPS = [
  'spawn',
  'next agent',
  'share',
  'leave',
  'write back',
  'command back',
  'pace',
  'scale',
  'reset',
] as const;

const SAVES = ['save', 'roll back', 'copy agent'] as const;

/** Begins the recording, brings in more agents, boards and observers, or changes the tree. */
export type ReplayStep =
  | { do: 'record' | (typeof STEPS)[number] | (typeof SAVES)[number] }
  | { do: 'reload' | 'reload agent'; edit: Edit };

const crowding = fc.record({ do: fc.constantFrom('spawn', ...STEPS) });
const reloading = fc.record({ do: fc.constantFrom('reload', 'reload', 'reload agent'), edit });
const saving = fc.record({ do: fc.constantFrom(...SAVES) });

/** Random scenarios with further steps at random places, one of which begins the recording. */
function withSteps(extra: fc.Arbitrary<ReplayStep>): fc.Arbitrary<Scenario<ReplayStep>> {
  const extras = fc.array(fc.tuple(fc.nat(50), extra), { maxLength: 10 });
  return fc
    .tuple(fc.oneof(scenarios, scenarios, queueScenarios), extras, fc.nat(20))
    .map(([scenario, steps, start]) => {
      const script: Scenario<ReplayStep>['script'] = [...scenario.script];
      for (const [at, step] of steps) script.splice(at % script.length, 0, step);
      script.splice(start % script.length, 0, { do: 'record' });
      return withConcurrency(withoutMixedGuards({ ...scenario, script }));
    });
}

export const replayScenarios = withSteps(crowding);
export const reloadScenarios = withSteps(fc.oneof(crowding, reloading));
export const restoreScenarios = withSteps(fc.oneof(crowding, saving, saving, reloading));
