import type { Agent, AnyNode, Outcome, State, Tree } from '../../index.js';
import { Description, Layout, LiveAgent, phaseOfChild, refuse, stateOf } from '../../internal.js';

/** A tree, a node or a live agent, with any keys. */
export type Drawable = Pick<Tree<unknown>, 'name'> | AnyNode | Pick<Agent<unknown>, 'id' | 'state'>;

/** What a drawing shows of one node. */
export interface Figure {
  /** Its position in the whole tree, parents first. */
  readonly index: number;
  readonly kind: string;
  readonly name: string | undefined;
  /** The phase of its parent whose work it is. */
  readonly phase: string | undefined;
  /** Of a live agent's node that has started: its state, or its outcome once it is done. */
  readonly status: Exclude<State, 'none' | 'done'> | Outcome | undefined;
  readonly children: readonly Figure[];
}

function rootOf(subject: Drawable): Description {
  if (subject instanceof Description) return subject;
  if (subject instanceof Layout) return subject.root.description;
  if (subject instanceof LiveAgent) return subject.binding.layout.root.description;
  return refuse('drawTree: the first argument', 'a tree, a node or an agent', subject);
}

function statusOf(agent: LiveAgent, index: number): Figure['status'] {
  const { state, outcome } = stateOf(agent, agent.binding.layout.places[index]!);
  if (state === 'none') return undefined;
  return state === 'done' ? outcome : state;
}

/** The figure of the root, and through it of every node. */
export function figureOf(subject: Drawable): Figure {
  let count = 0;
  const visit = ({ kind, definition, children }: Description, phase?: string): Figure => {
    const index = count++;
    return {
      index,
      kind,
      name: definition.name,
      phase,
      status: subject instanceof LiveAgent ? statusOf(subject, index) : undefined,
      children: children.map((child, at) => visit(child, phaseOfChild(definition.phases, at))),
    };
  };
  return visit(rootOf(subject));
}
