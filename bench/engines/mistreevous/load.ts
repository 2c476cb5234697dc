import { BehaviourTree, State } from 'mistreevous';
import { ACTIONS, type LoadAdapter } from '../../scenarios/load.js';

/** It takes MDSL as text, and JSON as an object. The tree that it builds serves one agent. */
export const adapter: LoadAdapter = (text, act) => {
  const methodOf = (index: number) => () => {
    act(index);
    return State.SUCCEEDED;
  };
  const agent = Object.fromEntries(ACTIONS.map((name, index) => [name, methodOf(index)]));
  const definition = text.startsWith('{')
    ? (JSON.parse(text) as ConstructorParameters<typeof BehaviourTree>[0])
    : text;
  const tree = new BehaviourTree(definition, agent);
  return () => tree.step();
};
