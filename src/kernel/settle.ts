import { Flag } from './agent-state.js';
import type { AgentState } from './agent-state.js';
import { reactToNext } from './guards/react.js';
import { halt, takeTurn } from './lifecycle.js';

/**
 * Does all that an agent has to do. The order of these branches is the order of R3 and R4: a decision
 * to halt is carried out first, then commands and results, then reactions, and only then does a node start.
 */
export function settle(agent: AgentState): void {
  const engine = agent.gate;
  const { starts } = engine;
  for (;;) {
    // On a route there is nothing to deliver, or not yet.
    if (engine.scout === undefined) engine.flush();
    const request = engine.halts;
    if (request !== undefined) {
      engine.halts = request.next;
      halt(agent, request.child, request.how);
    } else if (agent.flags & Flag.HasMail) openMail(agent);
    else if (agent.due !== undefined) reactToNext(agent, agent.due);
    else if (starts.size > 0) takeTurn(agent, starts.take());
    else if (!(agent.flags & Flag.Reloading && agent.more.reload!.proceed())) break;
  }
}

function openMail(agent: AgentState): void {
  const mail = agent.more.mail!;
  if (mail.length === 1) agent.flags &= ~Flag.HasMail;
  agent.gate.cause = undefined;
  mail.shift()!();
}
