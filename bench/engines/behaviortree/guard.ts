import { BehaviorTree, FAILURE, Selector, SUCCESS, Task } from 'behaviortree';
import { perform, poll, type Guard } from '../../scenarios/guard-polling.js';
import { BRANCHES, type GuardAdapter } from '../../scenarios/guard.js';

/**
 * One shared tree. A running task cannot be displaced, so tasks succeed at once and the lifecycle is kept by hand.
 * Each task tests its own condition, which is faster than a sequence of two.
 */
export const adapter: GuardAdapter = (setup) => {
  const nodes = BRANCHES.map(({ holds }, branch) => {
    const run = (guard: Guard) => {
      if (holds && !holds(guard.senses)) return FAILURE;
      perform(guard, branch, setup.busy, setup.ledger);
      return SUCCESS;
    };
    return new Task({ run });
  });
  const tree = new Selector({ nodes });
  return poll(
    setup,
    (blackboard) => new BehaviorTree({ tree, blackboard }),
    (agent) => agent.step(),
  );
};
