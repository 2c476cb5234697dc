import type { Cause } from '../api/events.js';
import type { Cell } from '../blackboard/cell.js';
import type { Key } from '../blackboard/keys.js';
import { StoreFlag } from '../blackboard/store.js';
import type { Change } from '../blackboard/store.js';
import { AgentFlag } from '../runtime/agent-flags.js';
import type { AgentState } from '../runtime/agent-state.js';
import { lastOutcomeOf } from '../runtime/visible-state.js';
import { Flag, NodeOutcome, NodeState, stateOf } from '../runtime/flags.js';
import { hasStalePolls } from '../runtime/guards/polling.js';
import type { HookCall } from '../runtime/interceptor.js';
import { abort, stop, suspend } from '../runtime/lifecycle/ending.js';
import { decideBeforeCut } from '../runtime/lifecycle/outcomes.js';
import { queue } from '../runtime/lifecycle/transitions.js';
import type { Mount } from '../runtime/mount.js';
import { visitWithin } from '../runtime/settle.js';
import { Failure, Thrown } from '../support/values.js';
import { compileMounted } from '../tree/compile.js';
import type { CompiledNode } from '../tree/compiled-node.js';
import type { NodeDefinition } from '../tree/definition.js';
import { LiveAgent } from './agent.js';
import { resumeRoot } from './commands.js';
import { applyEvaluation } from './evaluation.js';
import { loadKept, shareKept } from './kept.js';

/** Each level takes its share of the call stack. */
const MAX_DEPTH = 100;

/**
 * Runs a node that was chosen at run time, which has no slots in its agent. It has slots of its own, and is in no
 * list. Its id, its listeners, its random stream and the keys that it does not add are those of the agent around it.
 */
export class MountedAgent extends LiveAgent implements Mount {
  script: Mount['script'] = undefined;
  onClosed: (() => void) | undefined = undefined;
  private readonly depth: number;
  /** The nodes that were about to start when an agent around it had to react first. */
  private deferred: [CompiledNode, Cause | undefined][] | undefined = undefined;
  private isCommanded = false;

  constructor(
    private work: { readonly agent: LiveAgent; readonly owner: CompiledNode },
    node: NodeDefinition,
  ) {
    const { agent, owner } = work;
    super(agent.engine, compileMounted(agent.tree, owner, node), agent.serial, agent.id, agent.self);
    this.depth = agent instanceof MountedAgent ? agent.depth + 1 : 1;
    if (this.depth > MAX_DEPTH)
      throw new RangeError(`It mounts nodes more than ${MAX_DEPTH} deep. Use a loop in place of recursion.`);
    this.top = agent.top;
    this.open(agent);
  }

  /** Moves on to another node. A new agent for each step would live long enough to be costly to collect. */
  reuse(work: MountedAgent['work'], node: NodeDefinition): this {
    const { agent, owner } = work;
    const tree = compileMounted(agent.tree, owner, node);
    this.work = work;
    this.flags = this.restarts = 0;
    this.self = agent.self;
    this.switchTo(tree, this.slots);
    this.noteDropped();
    this.open(agent);
    return this;
  }

  release(): void {
    const { tree, extras, attachments, onClosed, deferred, flags } = this;
    if (extras ?? attachments ?? onClosed ?? deferred) return;
    // A hook that has ended may still hold its `ctx`, and with it the private keys.
    if (tree.keys.length === tree.outerKeyCount && !(flags & AgentFlag.Queued)) this.engine.spareMount = this;
  }

  private open(agent: LiveAgent): void {
    this.flags |= StoreFlag.Indirect | AgentFlag.Mounted | AgentFlag.Unlisted;
    if (this.tree.guards.length > 0) this.top.tree.mountsGuards = true;
    this.engine.eventNames?.addTree(this.tree);
    if (this.tree.keptIds) loadKept(this);
    if (agent.evaluation === 'events') return;
    this.more.evaluation = agent.evaluation;
    applyEvaluation(this);
  }

  override get outer(): MountedAgent['work'] {
    return this.work;
  }

  get isDoneOrSuspended(): boolean {
    const flags = this.flagsOf(this.tree.root);
    return flags === 0 || stateOf(flags) === NodeState.Suspended || (flags & Flag.StartPending) !== 0;
  }

  get result(): Mount['result'] {
    const { root } = this.tree;
    const outcome = (this.flagsOf(root) || lastOutcomeOf(this, root)) & Flag.Outcome;
    if (outcome !== NodeOutcome.Failure) return outcome === NodeOutcome.Success ? 'success' : undefined;
    const kept = this.extras?.errors?.get(root);
    return new Failure(this.extras?.messages?.get(root), kept && new Thrown(kept.error));
  }

  command(what: Parameters<Mount['command']>[0], cause?: Cause): void {
    if (what === 'start') this.within(start);
    else if (what === 'resume') this.within(resumeRoot);
    else this.within(() => this.halt(what, cause));
  }

  /** Runs a step for this mounted agent, during the outer agent's visit. */
  within(step: (agent: AgentState) => void): void {
    if (this.closed) return;
    this.isCommanded = true;
    visitWithin(this, step);
    this.isCommanded = false;
  }

  /** Begins a stop, a suspension or an abort, during a visit of its own. */
  halt(how: 'stop' | 'suspend' | 'abort', cause: Cause | undefined): void {
    const { root } = this.tree;
    if (this.flagsOf(root) === 0) return;
    if (how === 'suspend') return suspend(this, root, cause);
    decideBeforeCut(this, root);
    (how === 'stop' ? stop : abort)(this, root, cause);
  }

  /** Outer guards decide first, and a node starts only once reactions are over (R3, R4). */
  override defers(): boolean {
    const { starts } = this.engine;
    if (this.isFrozen) return false;
    if ((this.dirty === undefined && starts.isEmpty) || this.flagsOf(this.tree.root) & Flag.Aborting)
      return false;
    if (!this.isOuterBusy()) return false;
    // A visit settles once for each waiting command, so some may be deferred already.
    this.deferred = [...(this.deferred ?? []), ...starts.takeAll()];
    return true;
  }

  private isOuterBusy(): boolean {
    for (let { agent } = this.work; ; { agent } = (agent as MountedAgent).work) {
      if (agent.dirty !== undefined || agent.flags & AgentFlag.HasCommands) return true;
      if (!this.isCommanded && agent.flags & AgentFlag.Polls && hasStalePolls(agent)) {
        // One of its polled guards may stop this node (R2).
        this.engine.enqueue({ serve: () => agent.extras?.pollTimer?.onTimer() });
        return true;
      }
      if (agent === this.top) return false;
    }
  }

  override get hasDeferred(): boolean {
    return this.deferred !== undefined && this.deferred.length > 0;
  }

  override takeUpDeferred(): void {
    this.deferred?.forEach(([node, cause]) => this.engine.starts.add(node, cause));
    this.deferred = undefined;
  }

  override onFinished(): void {
    if (this.closed) return;
    if (this.flagsOf(this.tree.root) === 0) this.close();
    else if (this.deferred) this.enqueue();
    if (!this.isCommanded) this.script?.onMountVisited(this);
  }

  override close(): void {
    super.close();
    this.onClosed?.();
  }

  override willChange(): void {
    this.top.willChange();
  }

  override changed(key: Key, change: Change): boolean {
    if (this.tree.keptIds?.has(key)) shareKept(this, key);
    return super.changed(key, change);
  }

  /** Skipped if there are no guards or subscribers, since then no cell has this agent as a dependent. */
  override unfollowAll(): void {
    if (this.tree.guards.length > 0 || this.attachments) super.unfollowAll();
  }

  protected override followedKeys(): readonly Key[] {
    const { keys, readers } = this.tree;
    return keys.filter(({ index, id }) => readers[index] ?? this.attachments?.observers?.has(id));
  }

  /** A plain read needs no cell. */
  override read(key: Key): unknown {
    return key.index < this.tree.outerKeyCount ? this.work.agent.read(key) : super.read(key);
  }

  protected override findCell(key: Key): Cell | undefined {
    return key.index < this.tree.outerKeyCount ? this.work.agent.promote(key) : super.findCell(key);
  }
}

/** Begins a mounted agent's node. */
export function start(agent: AgentState): void {
  queue(agent, agent.tree.root, undefined);
}

/** The engine's `mount`. */
export function mount(call: HookCall, node: NodeDefinition): Mount {
  const work = call as HookCall & { agent: LiveAgent };
  const { engine } = work.agent;
  const spare = engine.spareMount as MountedAgent | undefined;
  engine.spareMount = undefined;
  const isSameSite = spare?.outer.agent === work.agent && spare.outer.owner === work.owner;
  return isSameSite ? spare.reuse(work, node) : new MountedAgent(work, node);
}
