import type { Values } from '../api/blackboard.js';
import type { ResetOptions } from '../api/world.js';
import type { AgentState } from '../runtime/agent-state.js';
import { keepOutcome } from '../runtime/events.js';
import { post } from '../runtime/settle.js';
import { checkObject, checkOptions } from '../support/checks.js';
import { abortRoot } from './commands.js';

/** Makes an agent as it was when it was spawned. `then` is called once it is. */
export function reset(agent: AgentState, options: ResetOptions<Values>, then: () => void): void {
  checkOptions('reset', options, ['blackboard', 'self', 'start']);
  const { blackboard = {} } = options;
  checkObject('reset: blackboard', blackboard);
  for (const name of Object.keys(blackboard)) agent.tree.space.writable(name);
  const renew = () => {
    forget(agent);
    if ('self' in options) agent.self = options.self;
    agent.blackboard.patch(blackboard);
    then();
  };
  const step = () => {
    if (!abortRoot(agent, 'reset')) return;
    // A `stop` subtree runs later in this visit.
    if (agent.flagsOf(agent.tree.root) === 0) renew();
    else (agent.more.onDone ??= []).push(renew);
  };
  post(agent, step, 'reset');
}

function forget(agent: AgentState): void {
  // Nothing watches its claims now, so they leave their lines.
  for (const node of agent.tree.claims) node.spec.onSettled!(agent, node);
  for (const key of agent.keys)
    if (!key.derive && (agent.cellOf(key)?.owner ?? agent) === agent)
      agent.write(key, key.freshDefault(), true);
  for (const node of agent.tree.nodes) keepOutcome(agent, node, 0);
  if (agent.extras) agent.extras.keptByName = agent.extras.keptByNode = undefined;
  if (agent.attachments) agent.attachments.memos = undefined;
}
