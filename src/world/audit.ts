import { AgentFlag } from '../runtime/agent-flags.js';
import type { AgentState } from '../runtime/agent-state.js';
import { isFirstReport } from '../runtime/errors.js';
import { peek } from '../runtime/guards/evaluate.js';
import { expire, invalidateKey } from '../runtime/guards/invalidate.js';
import { addUntracked, awaitsPeriod, ENOUGH_AGENTS, isPolled } from '../runtime/guards/polling.js';
import { bitsOf, guardsInUse, isWatched, ReadingBits, valueOf } from '../runtime/guards/readings.js';
import { withMounted } from '../runtime/with-mounted.js';
import { visit } from '../runtime/settle.js';
import { hasIdentity, hasThrown, isSame } from '../support/values.js';
import type { CompiledGuard } from '../tree/compiled-guard.js';
import { Source } from '../tree/guard-definition.js';
import type { AgentRegistry, Member } from './agent-registry.js';

// A guard that reads a key and also a game object is not told when the object changes. So a few watched guards
// are read again in each frame, in turn, and one that has changed with no write is polled from then on (R2).

const MAX_GUARDS = 32;
/** Looking for watched guards has limits too. */
const MAX_AGENTS = 32;
const MAX_HOMES = 1024;

type Agents = AgentRegistry<AgentState & Member>;

/** Reads the next few guards of a world, which must be settled. */
export function audit(agents: Agents): void {
  let found: [AgentState, CompiledGuard][] | undefined;
  let guardsLeft = MAX_GUARDS;
  let homesLeft = MAX_HOMES;
  let agent = agents.cursor ?? agents.first;
  let { position } = agents;
  for (let agentsLeft = MAX_AGENTS; agent !== undefined && agentsLeft > 0; agentsLeft--) {
    const { slots } = agent;
    const { homes } = agent.tree;
    const overflow = agent.flags & AgentFlag.HasOverflow ? [...agent.more.overflow!] : undefined;
    const end = homes.length + (overflow?.length ?? 0);
    for (; position < end && guardsLeft > 0 && homesLeft > 0; position++, homesLeft--) {
      const home = position < homes.length ? homes[position] : undefined;
      const slot = home === undefined ? overflow![position - homes.length]![1] : home.slot;
      const bits = slots[slot] as number;
      if (!(bits & ReadingBits.InUse) || bits & ReadingBits.Outdated) continue;
      const guard =
        home === undefined ? overflow![position - homes.length]![0] : home.guards[bits & ReadingBits.Tag]!;
      if (!isTrusted(agent, guard, bits)) continue;
      guardsLeft--;
      if (hasChanged(agent, guard, slots[slot + 1])) (found ??= []).push([agent, guard]);
    }
    if (position < end) break;
    if (agent.tree.mountsGuards) {
      // Their positions follow those of the agent's own guards.
      const inner = mountedGuardsOf(agent);
      for (; position < end + inner.length && guardsLeft > 0; position++) {
        const [mounted, guard] = inner[position - end]!;
        const bits = bitsOf(mounted, guard);
        if (bits & ReadingBits.Outdated || !isTrusted(mounted, guard, bits)) continue;
        guardsLeft--;
        if (hasChanged(mounted, guard, valueOf(mounted, guard))) (found ??= []).push([mounted, guard]);
      }
      if (position < end + inner.length) break;
    }
    agent = agent.next;
    position = 0;
  }
  agents.cursor = agent;
  agents.position = position;
  if (found !== undefined) for (const [agent, guard] of found) act(agents, agent, guard);
}

const mountedGuardsOf = (agent: AgentState) =>
  withMounted(agent)
    .slice(1)
    .flatMap((mounted) => guardsInUse(mounted).map((guard) => [mounted, guard] as const));

/** Whether a guard is watched, and would be read again only if a key were written. */
function isTrusted(agent: AgentState, guard: CompiledGuard, bits: number): boolean {
  if (guard.source === Source.Poll || guard.source === Source.Stream || guard.definition.isExternal)
    return false;
  if (!(bits & ReadingBits.Watched) && !isWatched(agent, guard)) return false;
  const { extras } = agent;
  if (extras === undefined) return true;
  if (isPolled(agent, guard) || awaitsPeriod(agent, guard)) return false;
  return extras.evaluation !== 'frame' && !extras.debounceTimers?.has(guard);
}

function hasChanged(agent: AgentState, guard: CompiledGuard, before: unknown): boolean {
  const value = peek(agent, guard, before);
  if (isSame(value, before)) return false;
  if (hasThrown(value) || hasThrown(before)) return hasThrown(value) !== hasThrown(before);
  // A guard may well make a new object each time.
  return !value !== !before || !(hasIdentity(value) || hasIdentity(before));
}

function act(agents: Agents, agent: AgentState, guard: CompiledGuard): void {
  // An earlier reaction in this audit may have destroyed, frozen or reloaded the agent.
  if (agent.closed || agent.isFrozen || agent.tree.guards[guard.rank] !== guard) return;
  agent.willChange();
  const { audited } = agent.engine;
  const count = (audited.get(guard) ?? 0) + 1;
  audited.set(guard, count);
  if (count === 1 && isFirstReport(agent, guard.node, `guard ${guard.ordinal}`)) report(agent, guard);
  addUntracked(agent, guard);
  readAgain(agent, guard);
  if (count !== ENOUGH_AGENTS) return;
  guard.isPlain = false;
  for (const other of [...agents])
    if (other.tree.guards[guard.rank] === guard && !isPolled(other, guard) && isWatched(other, guard))
      readAgain(other, guard);
}

/** Has an agent read a guard now, and act on what it says. */
export function readAgain(agent: AgentState, guard: CompiledGuard): void {
  const { spec, space } = guard.node;
  // A claim is being offered a unit, and its key is to be named as the cause.
  if (guard.definition.isExternal) invalidateKey(agent, space.key(spec.borrows!));
  agent.engine.interceptor?.visit(agent, { kind: 'audit', node: guard.node, guard });
  visit(agent, () => expire(agent, guard, false), undefined);
}

function report(agent: AgentState, { node }: CompiledGuard): void {
  const error = new Error(
    'Its value changed with no write to its keys, so the guard is polled from now on. If it reads a game object, ' +
      'write it as { poll: (bb, self) => ... }. After changing a value in place, call set or touch.',
  );
  agent.reportError(error, `the guard of ${node.info.path}`, node);
}
