import { Key } from '../../blackboard/keys.js';
import { Flag } from '../agent-state.js';
import type { AgentState } from '../agent-state.js';
import { hasDueGuards, invalidateKey } from '../guards/invalidate.js';
import { sweep } from '../guards/polling.js';
import { isRestless } from '../livelock.js';
import { settle } from '../settle.js';
import { applyShown } from '../shown.js';
import { takeControl } from './effect.js';
import { clearNews } from './news.js';
import { isAstray, MANNER, Scout } from './scout.js';
import type { Cue, Situation } from './situation.js';
import type { Step } from './step.js';

/** Whether an agent is looked at, or steered, in ways that no route provides for. */
const isApart = (agent: AgentState): boolean =>
  (agent.flags & (Flag.Metered | Flag.Reloading)) !== 0 || agent.gate.tap !== undefined || isRestless(agent);

/** Sets the laws going for the agent that is being served. It must be the last thing that its caller does. */
export function respond<T>(agent: AgentState, cue: Cue<T>, subject: T, detail = 0): void {
  const exit = isApart(agent) ? undefined : agent.situation?.exitByCue(cue, subject, detail);
  if (exit !== undefined) return travel(agent, exit);
  takeControl(agent);
  cue(agent, subject, detail);
}

/** Does all that the agent that is being served still has to do: by a known route, or by the laws themselves. */
export function comeToRest(agent: AgentState): void {
  if (agent.situation !== undefined && agent.flags & Flag.Stirred) respondToNews(agent, agent.situation);
  if (agent.situation === undefined) {
    settle(agent);
    const mayShare = agent.gate.usesRoutes && !agent.closed && !isApart(agent) && !hasDueGuards(agent);
    if (mayShare) agent.binding.atlas.offer(agent);
  }
  if ((agent.flags & (Flag.Polls | Flag.Unswept)) === (Flag.Polls | Flag.Unswept)) sweep(agent);
}

function nothing(): void {}

function respondToNews(agent: AgentState, situation: Situation): void {
  const { news } = agent;
  if (!(news instanceof Key) || isApart(agent)) return respond(agent, nothing, undefined);
  clearNews(agent);
  travel(agent, situation.exitByKey(news, invalidateKey));
}

/** Has the effects that the laws had when they last met this cue here, for as long as each answers as it has before. */
function travel(agent: AgentState, exit: Step): void {
  const { engine, atlas } = agent.binding;
  const manner = agent.flags & MANNER;
  let step = exit;
  let answer = manner;
  agent.flags |= Flag.OnRoute;
  for (let steps = 2; ; steps += 2) {
    let next: Step | undefined;
    if (!isAstray(agent, engine, manner)) next = step.after(agent.flags & Flag.HasNews ? ~answer : answer);
    if (next === undefined || next.effect === undefined) {
      engine.step = engine.shownStep = undefined;
      if (next === undefined) return new Scout(agent, step, answer, manner).explore();
      applyShown(agent, next.shown);
      agent.flags |= next.detail;
      atlas.credit(steps);
      return agent.enter(next.subject as Situation);
    }
    engine.step = step = next;
    answer = (next.effect(agent, next.subject, next.detail) as number) | 0;
  }
}
