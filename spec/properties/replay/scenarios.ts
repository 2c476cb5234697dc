import fc from 'fast-check';
import { queueScenarios, scenarios, withoutMixedGuards } from '../generators.js';
import type { Scenario } from '../scenario.js';

const STEPS = ['spawn', 'next agent', 'share', 'leave', 'write back', 'command back', 'pace'] as const;

/** Begins the recording, or brings in more agents, boards and observers. */
export type ReplayStep = { do: 'record' | (typeof STEPS)[number] };

const extras = fc.array(fc.tuple(fc.nat(50), fc.constantFrom('spawn', ...STEPS)), { maxLength: 10 });

/** Random scenarios with further steps at random places, one of which begins the recording. */
export const replayScenarios: fc.Arbitrary<Scenario<ReplayStep>> = fc
  .tuple(fc.oneof(scenarios, scenarios, queueScenarios), extras, fc.nat(20))
  .map(([scenario, steps, start]) => {
    const script: Scenario<ReplayStep>['script'] = [...scenario.script];
    for (const [at, step] of steps) script.splice(at % script.length, 0, { do: step });
    script.splice(start % script.length, 0, { do: 'record' });
    return withoutMixedGuards({ ...scenario, script });
  });
