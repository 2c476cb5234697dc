import type { Values } from '../api/blackboard.js';
import type { ResetOptions } from '../api/world.js';
import { keysFedIn } from '../blackboard/sensor.js';
import type { AgentState } from '../runtime/agent-state.js';
import { keepOutcome } from '../runtime/visible-state.js';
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
  post(agent, () => abortRoot(agent, 'reset', renew), 'reset');
}

function forget(agent: AgentState): void {
  // A replay has no sensors, so it takes these writes from the recording.
  if (!agent.engine.isReplay) resetKeys(agent);
  for (const node of agent.tree.nodes) keepOutcome(agent, node, 0);
  if (agent.extras) agent.extras.keptByName = agent.extras.keptByNode = undefined;
  if (agent.attachments) agent.attachments.memos = undefined;
}

/** A key that a sensor feeds keeps its latest reading or its fallback. */
function resetKeys(agent: AgentState): void {
  const fed = new Set(keysFedIn(agent).map((key) => agent.successorOf(key)));
  for (const key of agent.keys) {
    // The slot of a polled key holds its last value.
    if (key.derive) agent.slots[key.slot] = key.initial;
    else if (!fed.has(key) && (agent.cellOf(key)?.owner ?? agent) === agent)
      agent.write(key, key.freshDefault());
  }
}
