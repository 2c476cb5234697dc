import type { RandomGenerator } from 'pure-rand/types/RandomGenerator';
import { Board } from '../blackboard/board.js';
import type { Key } from '../blackboard/keys.js';
import { Store } from '../blackboard/store.js';
import type { AgentScheduler } from '../time/scheduler.js';
import type { CompiledNode } from '../tree/compiled-node.js';
import type { CompiledGuard } from '../tree/compiled-guard.js';
import type { CompiledTree } from '../tree/compiled-tree.js';
import { AgentFlag } from './agent-flags.js';
import type { Changes } from './changes.js';
import type { Engine } from './engine.js';
import type { AgentHandle, WorkResult } from './interceptor.js';
import type { AgentTimer } from './timers.js';
import { Extras, type Work } from './extras.js';

/** Something for an agent to do once the running hook or observer has returned (R3). */
export type Step = (agent: AgentState) => void;

/** An agent as data. Its slots hold its keys' values, the state of its open nodes and its guards' readings. */
export abstract class AgentState extends Store implements AgentHandle {
  declare readonly engine: Engine;
  // What every write reads comes first, so that it lies close together in memory.
  readonly blackboard: Board = undefined!;
  /** The agent that users know: this one, unless it is mounted. */
  top: AgentState = this;
  /** The outermost of the guards that it has yet to react to. */
  dirty: CompiledGuard | undefined = undefined;
  extras: Extras | undefined = undefined;
  /** The written key that made the guards dirty, if there was just one. Set only while the agent is observed. */
  written: Key | undefined = undefined;
  /** The other dirty guards, and the written keys if there are several. */
  changes: Changes | undefined = undefined;
  /** What the engine's tracer keeps of it. */
  trail: object | undefined = undefined;
  /** Where the last outcome of each of its nodes is kept. */
  outcomeOffset = 0;
  outcomePage: Uint8Array = undefined!;
  /** How often its nodes have run a child again, and since which of the clock's impulses and moments (R7). */
  restarts = 0;
  restartImpulse = 0;
  restartMoment = 0;
  generator: RandomGenerator | undefined = undefined;
  /** What its hooks are given as `ctx.scheduler`. */
  scheduler: AgentScheduler | undefined = undefined;

  constructor(
    engine: Engine,
    public tree: CompiledTree,
    serial: number,
    public self: unknown,
  ) {
    super(engine, tree.freshSlots(), serial);
    if (tree.claims.length > 0) this.flags = AgentFlag.HasClaims;
    this.blackboard = new Board(this, tree.space);
    this.outcomeOffset = engine.outcomePages.allocate(tree.nodes.length);
    this.outcomePage = engine.outcomePages.page;
  }

  abstract get id(): string;

  // What comes in from the clock and from work in flight.
  abstract onTimer(timer: AgentTimer): void;
  abstract onFrame(work: Work): void;
  abstract onResult(work: Work, result: WorkResult): void;
  abstract onStep(work: Work): void;
  /** Its root is done, and nothing has started it again. A mounted agent is told after every visit. */
  abstract onFinished(): void;

  /** For a mounted agent: whether to postpone its reactions and starts until the outer agents have reacted. */
  defers(): boolean {
    return false;
  }

  /** For a mounted agent: the one around it, and the node whose hook it works for. */
  get outer(): { readonly agent: AgentState; readonly owner: CompiledNode } | undefined {
    return undefined;
  }

  get hasDeferred(): boolean {
    return false;
  }

  /** Called as each visit of a mounted agent begins. */
  takeUpDeferred(): void {}

  get isListed(): boolean {
    return !(this.flags & AgentFlag.Unlisted);
  }

  get isDestroyed(): boolean {
    return this.closed || (this.flags & AgentFlag.Destroying) !== 0;
  }

  override get now(): number {
    const { top, engine } = this;
    return top.flags & AgentFlag.Scaled ? top.more.time!.at(engine.now) : engine.now;
  }

  /** The speed of the agent's clock relative to world time. It is never 0. */
  get rate(): number {
    return this.top.flags & AgentFlag.Scaled ? this.top.more.time!.rate : 1;
  }

  get isFrozen(): boolean {
    if (this.engine.held !== undefined) return true;
    return (
      (this.flags & (AgentFlag.Mounted | AgentFlag.Frozen)) !== 0 && (this.top.flags & AgentFlag.Frozen) !== 0
    );
  }

  /** Makes a call now, or if the agent is frozen, once it no longer is. */
  whenRunning(call: () => void): void {
    if (this.isFrozen) (this.engine.held ?? this.top.more.time!.held).push(() => this.whenRunning(call));
    else call();
  }

  get label(): string {
    return `agent "${this.id}"`;
  }

  get keys(): readonly Key[] {
    return this.tree.keys;
  }

  /** Its extras, made if need be. */
  get more(): Extras {
    return (this.extras ??= new Extras());
  }

  keyById(id: string): Key | undefined {
    return this.tree.keyById(id);
  }

  /** The flags of the root, or of a node that is known to be open. See `flagsOfChild` and `flagsIfOpen`. */
  flagsOf(node: CompiledNode): number {
    return this.slots[node.flagsSlot] as number;
  }

  setFlags(node: CompiledNode, flags: number): void {
    this.slots[node.flagsSlot] = flags;
  }

  /** Clears some of an open node's flags, and then sets some. */
  update(node: CompiledNode, clear: number, set: number): void {
    this.setFlags(node, (this.flagsOf(node) & ~clear) | set);
  }

  /** Moves to another tree, with its default values and with nothing started. */
  switchTo(tree: CompiledTree, spareSlots?: unknown[]): void {
    this.tree = tree;
    if (tree.claims.length > 0) this.flags |= AgentFlag.HasClaims;
    this.slots = tree.freshSlots(spareSlots);
    this.blackboard.space = tree.space;
    this.outcomeOffset = this.engine.outcomePages.allocate(tree.nodes.length);
    this.outcomePage = this.engine.outcomePages.page;
  }

  /** Has the engine serve it, once the running hook or observer has returned. */
  enqueue(): void {
    if (this.flags & AgentFlag.Queued) return;
    this.flags |= AgentFlag.Queued;
    this.engine.enqueue(this);
  }

  reportError(error: unknown, where: string, node?: CompiledNode): void {
    this.engine.report(error, `${where} of ${this.label}`, this.id, node?.info.path);
  }
}
