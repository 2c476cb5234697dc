import type { Observable, Subscription } from 'rxjs';
import type { ErrandAdapter } from '../../scenarios/errands.js';

/** No engine: nested subscriptions, which rely on never being interrupted. */
export const adapter: ErrandAdapter<Observable<never>> = ({ agents, ledger, slow, endless }) => {
  const running = new Array<Subscription>(agents);
  const begin = (id: number, errand: number) =>
    slow().subscribe({
      complete() {
        ledger.start(id, errand);
        running[id] = endless().subscribe();
      },
    });
  for (let id = 0; id < agents; id++) begin(id, 0);
  return {
    send(id, errand) {
      running[id].unsubscribe();
      ledger.stop(id, 1 - errand);
      slow().subscribe({ complete: () => begin(id, errand) });
    },
    endFrame() {},
  };
};
