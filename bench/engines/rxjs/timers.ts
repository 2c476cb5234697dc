import { Observable, repeat } from 'rxjs';
import { FrameClock, type TimersAdapter } from '../../scenarios/timers.js';

/** A repeated one-shot Observable. RxJS's own virtual scheduler would sort its whole queue for each new timer. */
export const adapter: TimersAdapter = (periods, ledger) => {
  const clock = new FrameClock();
  const wait = (delay: number) =>
    new Observable<void>((subscriber) => {
      const timer = clock.setTimeout(() => {
        subscriber.next();
        subscriber.complete();
      }, delay);
      return () => clock.clearTimeout(timer);
    });
  periods.forEach((period, id) =>
    wait(period)
      .pipe(repeat())
      .subscribe(() => ledger.start(id, 0)),
  );
  return () => clock.advance();
};
