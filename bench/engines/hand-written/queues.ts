import { JOB_TIME, type QueuesAdapter } from '../../scenarios/queues.js';
import { FrameClock } from '../../scenarios/timers.js';

/** No engine: an array whose first job is the one being served. */
export const adapter: QueuesAdapter = (agents, ledger) => {
  const clock = new FrameClock();
  const pushers = Array.from({ length: agents }, (_, id) => {
    const jobs: number[] = [];
    const begin = () => {
      ledger.start(id, jobs[0]);
      clock.setTimeout(finish, JOB_TIME);
    };
    const finish = () => {
      jobs.shift();
      if (jobs.length > 0) begin();
    };
    return (job: number) => jobs.push(job) === 1 && begin();
  });
  return { push: (id, job) => pushers[id](job), endFrame: () => clock.advance() };
};
