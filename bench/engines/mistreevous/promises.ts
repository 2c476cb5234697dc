import { BehaviourTree, convertMDSLToJSON, State } from 'mistreevous';
import type { Unsubscribable } from 'rxjs';
import type { ErrandAdapter } from '../../scenarios/errands.js';

/**
 * It cannot wait for an `exit` callback, so init, run and stop are the steps of a sequence, and each runs until
 * it is told to move on. A tree is stepped only then.
 */
export const adapter: ErrandAdapter<unknown> = ({ agents, ledger, slow, endless, follow }) => {
  const definition = convertMDSLToJSON('root { sequence { action [slow] action [run] action [slow] } }');
  class Runner {
    [name: string]: unknown;
    private errand = 0;
    private work?: Unsubscribable | void;
    /** Whether the action that is called has been running, and so is being told to end. */
    private isBegun = false;
    private readonly tree: BehaviourTree = new BehaviourTree(definition, this);

    constructor(private readonly id: number) {}

    readonly moveOn = () => {
      this.tree.step();
      if (!this.tree.isRunning()) this.tree.step();
    };

    slow() {
      if (!this.isBegun) follow(slow(), this.moveOn);
      return this.beginOrEnd();
    }

    run() {
      if (this.isBegun) {
        this.work?.unsubscribe();
        ledger.stop(this.id, this.errand);
        this.errand = 1 - this.errand;
      } else {
        ledger.start(this.id, this.errand);
        this.work = follow(endless());
      }
      return this.beginOrEnd();
    }

    private beginOrEnd() {
      this.isBegun = !this.isBegun;
      return this.isBegun ? State.RUNNING : State.SUCCEEDED;
    }
  }
  const runners = Array.from({ length: agents }, (_, id) => new Runner(id));
  for (const runner of runners) runner.moveOn();
  return { send: (id) => runners[id].moveOn(), endFrame() {} };
};
