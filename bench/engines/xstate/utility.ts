import { createActor, createMachine } from 'xstate';
import { poll, type Guard } from '../../scenarios/guard-polling.js';
import { BRANCHES, type GuardAdapter } from '../../scenarios/guard.js';
import { bestBranch } from '../../scenarios/utility.js';
import { recorded } from './recorded.js';

const EVENTS = BRANCHES.map((_, branch) => ({ type: `branch${branch}` }));

/** It has no utility node: the scoring is by hand, and the winner is the event, which its own state ignores. */
export const adapter: GuardAdapter = (setup) => {
  const transitionsFrom = (current?: string) =>
    Object.fromEntries(EVENTS.filter(({ type }) => type !== current).map(({ type }) => [type, type]));
  const states = EVENTS.map(
    ({ type }, branch) => [type, { ...recorded(setup.ledger, branch), on: transitionsFrom(type) }] as const,
  );
  const machine = createMachine({
    types: {} as { context: Guard; input: Guard },
    context: ({ input }) => input,
    initial: 'spawned',
    states: { spawned: { on: transitionsFrom() }, ...Object.fromEntries(states) },
  });
  return poll(
    setup,
    (input) => ({ senses: input.senses, actor: createActor(machine, { input }).start() }),
    ({ senses, actor }) => actor.send(EVENTS[bestBranch(senses)]),
  );
};
