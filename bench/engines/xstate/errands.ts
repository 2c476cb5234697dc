import { createActor, createMachine, type AnyActorLogic } from 'xstate';
import type { ErrandAdapter } from '../../scenarios/errands.js';
import { recorded } from './recorded.js';

const CHANGE = { type: 'change' };

/** Three states for each errand, each of which invokes its task as an actor. */
export const errandAdapter =
  <Task>(logicOf: (task: () => Task) => AnyActorLogic): ErrandAdapter<Task> =>
  ({ agents, ledger, ...tasks }) => {
    const [slow, endless] = [logicOf(tasks.slow), logicOf(tasks.endless)];
    const statesOf = (errand: number) => ({
      [`init${errand}`]: { invoke: { src: slow, onDone: `run${errand}` } },
      [`run${errand}`]: {
        ...recorded(ledger, errand),
        invoke: { src: endless },
        on: { change: `stop${errand}` },
      },
      [`stop${errand}`]: { invoke: { src: slow, onDone: `init${1 - errand}` } },
    });
    const machine = createMachine({
      types: {} as { context: { id: number }; input: { id: number } },
      context: ({ input }) => input,
      initial: 'init0',
      states: { ...statesOf(0), ...statesOf(1) },
    });
    const actors = Array.from({ length: agents }, (_, id) => createActor(machine, { input: { id } }).start());
    return { send: (id) => actors[id].send(CHANGE), endFrame() {} };
  };
