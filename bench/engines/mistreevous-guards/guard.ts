import { BehaviourTree, convertMDSLToJSON, State } from 'mistreevous';
import { chooseBranch, poll, type Guard } from '../../scenarios/guard-polling.js';
import { BRANCHES, type GuardAdapter } from '../../scenarios/guard.js';

/** Like for like: mistreevous keeps the lifecycle itself, with `while` guards and `entry` and `exit` callbacks. */
export const adapter: GuardAdapter = (setup) => {
  const { busy, ledger } = setup;
  const actions = BRANCHES.map(({ name }, branch) => {
    // Its selector never looks back at a higher branch, so a guard must also fail when one of those holds.
    BehaviourTree.register(`${name}Chosen`, ({ guard }) => chooseBranch((guard as Guard).senses) === branch);
    BehaviourTree.register(`${name}Init`, ({ guard }) => ledger.start((guard as Guard).id, branch));
    BehaviourTree.register(`${name}Stop`, ({ guard }) => ledger.stop((guard as Guard).id, branch));
    // The condition spares the branches that are passed over the exception that a failing guard throws.
    return `sequence {
      condition [${name}Chosen]
      action [hold] while(${name}Chosen) entry(${name}Init) exit(${name}Stop)
    }`;
  });
  BehaviourTree.register('hold', () => {
    if (busy) ledger.tick();
    return State.RUNNING;
  });
  const definition = convertMDSLToJSON(`root { selector { ${actions.join(' ')} } }`);
  return poll(
    setup,
    (guard) => new BehaviourTree(definition, { guard }),
    (tree) => {
      tree.step();
      if (!tree.isRunning()) tree.step(); // a higher branch is only reached by starting over
    },
  );
};
