import { Flag } from '../agent-state.js';
import type { AgentState } from '../agent-state.js';
import { rebuildLateReaders } from '../guards/readers.js';
import { absorbNews } from './news.js';
import type { Effect } from './step.js';

// The laws work on an agent's control state and on the tree, and reach all else through `effect`. What they do
// then follows from a situation, a cue and the effects' answers, so it can be noted once and done again by rote.

/** Does something outside the control state, and returns its answer. */
export function effect<T>(agent: AgentState, work: Effect<T>, subject: T, detail = 0): number {
  const { scout } = agent.gate;
  if (scout !== undefined) return scout.perform(work as Effect<unknown>, subject, detail);
  return (work(agent, subject, detail) as number) | 0;
}

/** Says that the laws are about to look outside the control state directly, so that the rest is not noted. */
export function leaveRoute(agent: AgentState): void {
  const engine = agent.gate;
  if (engine.scout === undefined) return;
  engine.scout = undefined;
  goAlone(agent);
}

/** Gives an agent a control state of its own, for code that changes it directly. Not for use in an effect. */
export function takeControl(agent: AgentState): void {
  if (agent.situation === undefined) return;
  copyControl(agent);
  goAlone(agent);
}

/** Replaces the control state that an agent shares with a copy that the laws may change. */
export function copyControl(agent: AgentState): void {
  agent.control = agent.control.slice();
  rebuildLateReaders(agent);
}

function goAlone(agent: AgentState): void {
  agent.situation = undefined;
  agent.flags &= ~Flag.OnRoute;
  absorbNews(agent);
}
