import type { ErrandAdapter } from '../../scenarios/errands.js';

/** No engine: an `async` function, which relies on never being interrupted. */
export const adapter: ErrandAdapter<Promise<void>> = ({ agents, ledger, slow, endless }) => {
  async function change(id: number, errand: number, isFirst: boolean) {
    if (!isFirst) {
      ledger.stop(id, 1 - errand);
      await slow();
    }
    await slow();
    ledger.start(id, errand);
    void endless();
  }
  for (let id = 0; id < agents; id++) void change(id, 0, true);
  return { send: (id, errand) => void change(id, errand, false), endFrame() {} };
};
