import { createActor, createMachine } from 'xstate';
import { chooseAction, type PlanAdapter } from '../../scenarios/guard-plans.js';
import { poll, type Guard } from '../../scenarios/guard-polling.js';

/**
 * A flat machine for each species, with a state for each action. An inner state's transitions come before an
 * outer one's, the reverse of a tree's priorities, so the action is chosen by hand and only a change is sent.
 */
export const adapter: PlanAdapter = (setup, species) => {
  const { ledger } = setup;
  const kinds = species.map(({ plan, actions }) => {
    const events = Array.from({ length: actions }, (_, action) => ({ type: `action${action}` }));
    const states = events.map(({ type }, action) => {
      const entry = ({ context }: { context: Guard }) => ledger.start(context.id, action);
      const exit = ({ context }: { context: Guard }) => ledger.stop(context.id, action);
      return [type, { entry, exit }] as const;
    });
    const machine = createMachine({
      types: {} as { context: Guard; input: Guard },
      context: ({ input }) => input,
      initial: 'spawned',
      states: { spawned: {}, ...Object.fromEntries(states) },
      on: Object.fromEntries(events.map(({ type }) => [type, `.${type}`])),
    });
    return { plan, events, machine };
  });
  return poll(
    setup,
    (guard) => {
      const kind = kinds[guard.id % kinds.length];
      return { guard, kind, actor: createActor(kind.machine, { input: guard }).start() };
    },
    ({ guard, kind, actor }) => {
      const action = chooseAction(kind.plan, guard);
      if (action !== guard.branch) actor.send(kind.events[(guard.branch = action)]);
    },
  );
};
