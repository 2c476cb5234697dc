import { SUCCESS } from '../../api/events.js';
import { hasThrown, isSame } from '../../support/values.js';
import type { CompiledNode } from '../../tree/compiled-node.js';
import type { CompiledGuard } from '../../tree/compiled-guard.js';
import type { BuiltInProbe, Forecast } from '../../tree/spec.js';
import type { AgentState } from '../agent-state.js';
import { flagsIfOpen } from '../children.js';
import { isOpenAndUndecided } from '../flags.js';
import { readGuard } from './evaluate.js';
import { bitsOf, ownerOf, ReadingBits, valueOf } from './readings.js';

// Tells from entry guards whether a node is ready (S2). The readings get the given owner bits, or 0 if nothing is
// to watch them. For a failed branch every entry guard is read, not only those that decide (S4).

/** A guard's value, or `undefined` if it threw. The tracker then has the error, until the node's call returns. */
export function read(agent: AgentState, guard: CompiledGuard, owner: number): unknown {
  const value =
    owner & ReadingBits.Failed ? readForFailed(agent, guard, owner) : readGuard(agent, guard, owner);
  if (!hasThrown(value)) return value;
  agent.tree.tracker.thrown = value;
  return undefined;
}

function readForFailed(agent: AgentState, guard: CompiledGuard, owner: number): unknown {
  const failed = agent.more.failed!.get(ownerOf(guard, owner))!;
  const isKnown = (bitsOf(agent, guard) & ReadingBits.Owner) === owner;
  const before = isKnown || guard.isDebounced ? valueOf(agent, guard) : undefined;
  if (!isKnown) failed.guards.push(guard);
  const value = readGuard(agent, guard, owner);
  if (value && !hasThrown(value) && !isSame(value, before) && (isKnown || failed.countsFirstReads))
    failed.hasNewValue = true;
  return value;
}

/** The readiness of any node. */
export function probe(agent: AgentState, node: CompiledNode, owner: number): Forecast {
  if (node.condition !== undefined && !read(agent, node.condition, owner)) return false;
  if (node.isOnlyCondition) return SUCCESS;
  return (node.ignoresChildren && !(owner & ReadingBits.Failed)) || probeChildren(agent, node, owner);
}

function probeChildren(agent: AgentState, node: CompiledNode, owner: number): Forecast {
  const { children } = node;
  const { ready, isUninterruptible, entries = children.length } = node.spec;
  // Its children go on while the branch around it stops, and reading their guards would take their watch away.
  if (ready === undefined || (isUninterruptible && isOpenAndUndecided(flagsIfOpen(agent, node)))) return true;
  if (typeof ready === 'function') return ask(agent, node, owner, ready);
  if (ready === 'child') return probe(agent, children[0]!, owner) !== false;
  if (ready === 'any') {
    let first: Forecast = false;
    for (let index = 0; index < children.length && (!first || owner & ReadingBits.Failed); index++) {
      const readiness = probe(agent, children[index]!, owner);
      first ||= readiness;
    }
    return first;
  }
  for (let index = 0; index < entries; index++) {
    const readiness = probe(agent, children[index]!, owner);
    if (readiness !== SUCCESS) return readiness;
  }
  return entries < children.length || SUCCESS;
}

/** Whether a suspended node's own guards let it go on (S5). */
export function holds(agent: AgentState, node: CompiledNode): boolean {
  if (node.condition !== undefined && !read(agent, node.condition, 0)) return false;
  return node.spec.holds === undefined || ask(agent, node, 0, node.spec.holds) !== false;
}

function ask(
  agent: AgentState,
  node: CompiledNode,
  owner: number,
  question: (n: BuiltInProbe) => Forecast,
): Forecast {
  const { tracker } = agent.tree;
  const { thrown } = tracker;
  let answer: Forecast = false;
  tracker.thrown = undefined;
  try {
    answer = question(new Probe(agent, node, owner)) || false;
  } catch (error) {
    agent.reportError(error, node.info.path, node);
  }
  tracker.thrown ??= thrown;
  return answer;
}

/** The `n` of `ready` and `holds`. */
class Probe implements BuiltInProbe {
  constructor(
    private readonly agent: AgentState,
    private readonly node: CompiledNode,
    private readonly owner: number,
  ) {}

  get errored(): boolean {
    return this.agent.tree.tracker.thrown !== undefined;
  }

  watch(index: number): unknown {
    return read(this.agent, guardAt(this.node, index), this.owner);
  }

  ready(index: number): Forecast {
    return probe(this.agent, childAt(this.node, index), this.owner);
  }

  firstReady(end = this.node.children.length): number {
    let first = -1;
    for (let index = 0; index < end && (first < 0 || this.owner & ReadingBits.Failed); index++)
      if (this.ready(index) && first < 0) first = index;
    return first;
  }
}

/** One of a node's children, by an index that its own code gave. */
export const childAt = (node: CompiledNode, index: number): CompiledNode =>
  node.children[index] ?? missing('child', index);

/** One of a node's guards, by an index that its own code gave. */
export const guardAt = (node: CompiledNode, index: number): CompiledGuard =>
  node.guards[index] ?? missing('guard', index);

function missing(what: string, index: number): never {
  throw new RangeError(`The node has no ${what} ${index}.`);
}
