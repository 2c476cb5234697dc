import { createActor, createMachine } from 'xstate';
import { JOB_TIME, type QueuesAdapter } from '../../scenarios/queues.js';
import { FrameClock } from '../../scenarios/timers.js';

interface Worker {
  id: number;
  jobs: number[];
}

const WAKE = { type: 'wake' };

/** The queue is an array that is changed in place, and only a job that finds it empty sends an event. */
export const adapter: QueuesAdapter = (agents, ledger) => {
  const clock = new FrameClock();
  const machine = createMachine({
    types: {} as { context: Worker; input: Worker },
    context: ({ input }) => input,
    initial: 'idle',
    states: {
      idle: { on: { wake: 'serving' } },
      serving: {
        entry: ({ context }) => ledger.start(context.id, context.jobs[0]),
        exit: ({ context }) => context.jobs.shift(),
        after: {
          [JOB_TIME]: [
            { guard: ({ context }) => context.jobs.length > 1, target: 'serving', reenter: true },
            { target: 'idle' },
          ],
        },
      },
    },
  });
  const workers = Array.from({ length: agents }, (_, id): Worker => ({ id, jobs: [] }));
  const actors = workers.map((input) => createActor(machine, { clock, input }).start());
  return {
    push(id, job) {
      if (workers[id].jobs.push(job) === 1) actors[id].send(WAKE);
    },
    endFrame: () => clock.advance(),
  };
};
