import { BehaviorSubject, distinctUntilChanged, map, Observable, Subject, switchMap } from 'rxjs';
import { change, chooseBranch } from '../../scenarios/guard-polling.js';
import type { GuardAdapter } from '../../scenarios/guard.js';

/** A Subject for each agent (cheaper than one for each key), switched to an Observable for each activation. */
export const adapter: GuardAdapter = ({ agents, busy, ledger, sensesOf }) => {
  const frames$ = new Subject<void>();
  const action = (id: number, branch: number) =>
    new Observable<never>((subscriber) => {
      ledger.start(id, branch);
      if (busy) subscriber.add(frames$.subscribe(() => ledger.tick()));
      return () => ledger.stop(id, branch);
    });
  const guards = Array.from({ length: agents }, (_, id) => {
    const senses$ = new BehaviorSubject(sensesOf(id));
    senses$
      .pipe(
        map(chooseBranch),
        distinctUntilChanged(),
        switchMap((branch) => action(id, branch)),
      )
      .subscribe();
    return senses$;
  });
  return {
    write(id, key, value) {
      const senses = guards[id].value;
      if (change(senses, key, value)) guards[id].next(senses);
    },
    endFrame: () => frames$.next(),
  };
};
