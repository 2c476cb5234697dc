import type { SchedulerLike } from 'rxjs';
import { checkTime } from '../../support/checks.js';

/** Resolves after a time on a scheduler, or rejects with the signal's reason as soon as that is aborted. */
export function sleep(ms: number, scheduler: SchedulerLike, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    checkTime('The time to sleep', ms ?? null);
    signal.throwIfAborted();
    const onAbort = () => {
      timer?.unsubscribe();
      reject(signal.reason);
    };
    const onTime = () => {
      signal.removeEventListener('abort', onAbort);
      resolve();
    };
    const timer = ms < Infinity ? scheduler.schedule(onTime, ms) : undefined;
    signal.addEventListener('abort', onAbort);
  });
}
