import type { ListenerAdapter } from '../../scenarios/guard-listener.js';
import { BRANCHES } from '../../scenarios/guard.js';
import { guardTree, spawnGuards } from './guard.js';

/** `world.events` for a node, `agent.events$` for an agent, and `world.events$`, with every state of every node, for the world. */
export const adapter: ListenerAdapter = (setup, { agent, branch, hear }) => {
  const spawned = spawnGuards(setup, [guardTree(setup)], false);
  const { world, guards } = spawned;
  const numbers = new Map(guards.map(({ id }, number) => [id, number]));
  const branches = new Map(BRANCHES.map(({ name }, number) => [name, number]));
  const events$ =
    branch === undefined
      ? (agent === undefined ? world : guards[agent]).events$
      : world.events({ node: BRANCHES[branch].name, state: 'running' });
  events$.subscribe(({ agentId, node, state }) => {
    if (state === 'running' && node.kind === 'action') hear(numbers.get(agentId)!, branches.get(node.name)!);
  });
  for (const guard of guards) guard.start();
  return spawned;
};
