import { isAtRest, labelOfFunction, phaseOfChild, Source, stateOf } from '../../internal.js';
import type { AgentState, Layout, Place, Site } from '../../internal.js';
import type { AgentRow, Baseline, TreeNode } from '../protocol.js';
import { clip } from './show.js';

const MAX_GUARD_TEXT = 160;

function sourceOf({ spec }: Site): string {
  if (spec.source === Source.Stream) return '(a stream)';
  const label = labelOfFunction(spec.read) ?? (spec.source === Source.Derive ? '(built in)' : undefined);
  const code = (label ?? Function.prototype.toString.call(spec.read)).slice(0, 10 * MAX_GUARD_TEXT);
  return clip(code.replace(/\s+/g, ' '), MAX_GUARD_TEXT);
}

/** A tree as the view draws it. */
export function nodesOf({ places }: Layout): TreeNode[] {
  return places.map(({ parent, info, ordinal, sites }) => ({
    ...info,
    parent: parent?.index ?? -1,
    phase: phaseOfChild(parent?.kind.phases, ordinal),
    guards: sites.map(sourceOf),
  }));
}

/** The state of each of an agent's nodes. */
export function statesOf(agent: AgentState): Baseline['states'] {
  return agent.binding.layout.places.map((place) => stateOf(agent, place));
}

/** An agent in the list. What it is doing is found by going down through nodes that are not suspended. */
export function rowOf(agent: AgentState): AgentRow {
  const { name, root } = agent.binding.layout;
  const isActive = (place: Place) =>
    !isAtRest(agent.word(place)) && stateOf(agent, place).state !== 'suspended';
  let doing = '';
  for (let place = [root].find(isActive); place; place = place.children.find(isActive))
    doing = place.info.name;
  return { id: agent.id, tree: name, state: stateOf(agent, root).state, doing };
}
