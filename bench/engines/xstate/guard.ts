import { createActor, createMachine } from 'xstate';
import { poll, type Guard } from '../../scenarios/guard-polling.js';
import { BRANCHES, type GuardAdapter, type GuardSetup } from '../../scenarios/guard.js';

interface Args {
  context: Guard;
}

/** Has a guard choose its branch. */
export const STEP = { type: 'step' };

/** One shared machine with a state for each branch. */
export function guardMachine({ busy, ledger }: GuardSetup) {
  const actions = busy ? [() => ledger.tick()] : [];
  const transitionsFrom = (current?: string) =>
    BRANCHES.map(({ name, holds }) => ({
      guard: holds && (({ context }: Args) => holds(context.senses)),
      target: name === current ? undefined : name,
      actions,
    }));
  const states = BRANCHES.map(({ name }, branch) => {
    const entry = ({ context }: Args) => ledger.start(context.id, branch);
    const exit = ({ context }: Args) => ledger.stop(context.id, branch);
    return [name, { entry, exit, on: { step: transitionsFrom(name) } }] as const;
  });
  return createMachine({
    types: {} as { context: Guard; input: Guard },
    context: ({ input }) => input,
    initial: 'spawned',
    states: { spawned: { on: { step: transitionsFrom() } }, ...Object.fromEntries(states) },
  });
}

/** Values are changed in place, which is faster than `assign`. */
export const adapter: GuardAdapter = (setup) => {
  const machine = guardMachine(setup);
  return poll(
    setup,
    (input) => createActor(machine, { input }).start(),
    (actor) => actor.send(STEP),
  );
};
