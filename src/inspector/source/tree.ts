import { AgentView, labelOfFunction, Source } from '../../internal.js';
import type { AgentHandle, CompiledGuard, CompiledTree } from '../../internal.js';
import type { AgentRow, Baseline, MountedInfo, TreeNode } from '../protocol.js';
import { clip } from './show.js';

const MAX_GUARD_TEXT = 160;

function sourceOf({ definition }: CompiledGuard): string {
  if (definition.source === Source.Stream) return '(a stream)';
  const label =
    labelOfFunction(definition.read) ?? (definition.source === Source.Derive ? '(built in)' : undefined);
  const code = (label ?? Function.prototype.toString.call(definition.read)).slice(0, 10 * MAX_GUARD_TEXT);
  return clip(code.replace(/\s+/g, ' '), MAX_GUARD_TEXT);
}

/** A tree as the view draws it. */
export function nodesOf({ nodes }: CompiledTree): TreeNode[] {
  return nodes.map(({ parent, info, phase, guards }) => ({
    ...info,
    parent: parent?.rank ?? -1,
    phase,
    guards: guards.map(sourceOf),
  }));
}

/** The state of each of an agent's nodes. */
export function statesOf(view: AgentView): Baseline['states'] {
  return view.handle.tree.nodes.map((node) => view.stateOf(node));
}

/** What a view is told of a mounted node. */
export function mountedInfo({ name, kind, path }: MountedInfo): MountedInfo {
  return { name, kind, path };
}

/** An agent in the list. */
export function rowOf(agent: AgentHandle): AgentRow {
  const view = new AgentView(agent);
  const { name, root } = agent.tree;
  return {
    id: agent.id,
    tree: name,
    state: view.stateOf(root).state,
    doing: view.innermostActive?.info.name ?? '',
  };
}
