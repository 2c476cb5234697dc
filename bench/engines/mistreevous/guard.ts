import { BehaviourTree, convertMDSLToJSON, State } from 'mistreevous';
import { perform, poll, type Guard } from '../../scenarios/guard-polling.js';
import { BRANCHES, type GuardAdapter } from '../../scenarios/guard.js';

/**
 * Its fastest form: each action tests its own condition and succeeds at once, and the lifecycle is kept by hand.
 * That avoids the exception with which a guard aborts a branch (see `mistreevous-guards`).
 */
export const adapter: GuardAdapter = (setup) => {
  BRANCHES.forEach(({ name, holds }, branch) =>
    BehaviourTree.register(name, (agent) => {
      const guard = agent.guard as Guard;
      if (holds && !holds(guard.senses)) return State.FAILED;
      perform(guard, branch, setup.busy, setup.ledger);
      return State.SUCCEEDED;
    }),
  );
  const actions = BRANCHES.map(({ name }) => `action [${name}]`);
  const definition = convertMDSLToJSON(`root { selector { ${actions.join(' ')} } }`);
  return poll(
    setup,
    (guard) => new BehaviourTree(definition, { guard }),
    (tree) => tree.step(),
  );
};
