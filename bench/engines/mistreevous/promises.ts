import { BehaviourTree, convertMDSLToJSON, State } from 'mistreevous';
import type { ErrandAdapter } from '../../scenarios/errands.js';

/**
 * It cannot wait for an `exit` callback, so init, run and stop are the steps of a sequence, and the run step
 * watches for the change itself. A tree is stepped only when it has a new errand or its Promise has settled.
 */
export const adapter: ErrandAdapter<Promise<void>> = ({ agents, ledger, slow, endless }) => {
  const definition = convertMDSLToJSON('root { sequence { action [slow] action [run] action [slow] } }');
  class Runner {
    [name: string]: unknown;
    wanted = 0;
    private errand = -1;
    private readonly tree: BehaviourTree = new BehaviourTree(definition, this);

    constructor(private readonly id: number) {}

    readonly step = () => {
      this.tree.step();
      if (!this.tree.isRunning()) this.tree.step();
    };

    slow() {
      const done = slow().then(() => State.SUCCEEDED);
      // The tree's own reaction to the Promise must come first.
      void done.then().then(this.step);
      return done;
    }

    run() {
      if (this.errand < 0) {
        ledger.start(this.id, (this.errand = this.wanted));
        void endless();
      }
      if (this.errand === this.wanted) return State.RUNNING;
      ledger.stop(this.id, this.errand);
      this.errand = -1;
      return State.SUCCEEDED;
    }
  }
  const runners = Array.from({ length: agents }, (_, id) => new Runner(id));
  for (const runner of runners) runner.step();
  return {
    send(id, errand) {
      runners[id].wanted = errand;
      runners[id].step();
    },
    endFrame() {},
  };
};
