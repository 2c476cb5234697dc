import type { Unsubscribable } from 'rxjs';
import { createActor, createMachine, type AnyActorRef } from 'xstate';
import type { ErrandAdapter } from '../../scenarios/errands.js';

interface Runner {
  id: number;
  work?: Unsubscribable | void;
}

const NEXT = { type: 'next' };

/** Three states for each errand. Their actions follow the tasks, since `invoke` would make an actor of each. */
export const adapter: ErrandAdapter<unknown> = ({ agents, ledger, slow, endless, follow }) => {
  const awaitSlow = ({ self }: { self: AnyActorRef }) => follow(slow(), () => self.send(NEXT));
  const statesOf = (errand: number) => ({
    [`init${errand}`]: { entry: awaitSlow, on: { next: `run${errand}` } },
    [`run${errand}`]: {
      entry({ context }: { context: Runner }) {
        ledger.start(context.id, errand);
        context.work = follow(endless());
      },
      exit({ context }: { context: Runner }) {
        context.work?.unsubscribe();
        ledger.stop(context.id, errand);
      },
      on: { next: `stop${errand}` },
    },
    [`stop${errand}`]: { entry: awaitSlow, on: { next: `init${1 - errand}` } },
  });
  const machine = createMachine({
    types: {} as { context: Runner; input: Runner },
    context: ({ input }) => input,
    initial: 'init0',
    states: { ...statesOf(0), ...statesOf(1) },
  });
  const actors = Array.from({ length: agents }, (_, id) => createActor(machine, { input: { id } }).start());
  return { send: (id) => actors[id].send(NEXT), endFrame() {} };
};
