import { NEVER, Observable } from 'rxjs';
import { errandWorkload, SLOW } from '../scenarios/errands.js';

/** Graceful hand-over between actions that are streams. */
export const workload = errandWorkload<Observable<never>>(
  'observables',
  '5% change action each frame; init, run and a slow stop are Observables',
  (clock) => {
    const slow$ = new Observable<never>(
      (subscriber) => void clock.setTimeout(() => subscriber.complete(), SLOW),
    );
    return {
      slow: () => slow$,
      endless: () => NEVER,
      follow: (task, complete) => task.subscribe({ complete }),
    };
  },
);
