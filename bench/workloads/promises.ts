import { errandWorkload, SLOW } from '../scenarios/errands.js';

/** Graceful hand-over between `async` actions. */
export const workload = errandWorkload<Promise<void>>(
  'promises',
  '5% change action each frame; init, run and a slow stop are Promises',
  (clock) => ({
    slow: () => new Promise((resolve) => clock.setTimeout(resolve, SLOW)),
    endless: () => new Promise(() => {}),
    follow: (task, onEnd) => void task.then(onEnd),
  }),
);
