import { Cell } from '../blackboard/cell.js';
import type { Key } from '../blackboard/keys.js';
import { Queue } from '../blackboard/queue.js';
import { SharedStore } from '../blackboard/shared.js';
import type { Store } from '../blackboard/store.js';
import { AgentFlag } from '../runtime/agent-flags.js';
import type { AgentState } from '../runtime/agent-state.js';
import { Flag } from '../runtime/flags.js';
import { AgentTimer, frameListFor } from '../runtime/timers.js';
import { frameListOf } from '../runtime/turns.js';
import { suggestion } from '../support/checks.js';
import type { FrameWaiter } from '../time/frames.js';
import type { Timer } from '../time/timers.js';
import { compileSubtree } from '../tree/compile.js';
import type { CompiledNode } from '../tree/compiled-node.js';
import type { CompiledTree } from '../tree/compiled-tree.js';
import { LiveAgent } from '../world/agent.js';
import type { WorldEngine } from '../world/world-engine.js';
import { DamagedData, entry } from './records.js';
import type { AgentRecord, CellRecord, Stored, Tables, TreeShape, When } from './records.js';
import { flagsOf } from './statuses.js';
import { TreeMatch } from './tree-match.js';
import { readValue } from './value-pool.js';

type Waiter = Partial<Timer & FrameWaiter>;

/** Resolves what agents' records refer to, in the world that they are loaded into. */
export class TableReader {
  /** The boards and agents loaded so far, by their saved serials. */
  readonly stores = new Map<number, Store>();
  readonly cells: Cell[] = [];
  /** What to add to a saved time. */
  shift = 0;
  /** How much of the time since the save counts as having passed, besides the shift. */
  elapsed = 0;
  /** How much older sensors are than world time shows. */
  extraAge = 0;
  /** Whether timers keep their saved order among the world's, or come after those that it has. */
  keepsOrder = true;
  /** For a reload: whether the agent keeps its positions in the frame lists. */
  reusesIndexes = false;
  /** For `restoreAgent`: one agent is being added to a world that has its own boards. */
  isSingleAgent = false;
  /** Whether some timer has fallen due in the time that has elapsed. */
  hasOverdue = false;
  private readonly subtrees = new Map<CompiledNode, CompiledTree>();
  private readonly statusFlags: number[] = [];
  private readonly waiting: [agent: AgentState, waiter: Waiter, when: Extract<When, { length: 3 }>][] = [];

  /** The pool of `tables` must already be decoded. */
  constructor(
    readonly engine: WorldEngine,
    private readonly tables: Tables,
    private readonly trees: ReadonlyMap<string, CompiledTree>,
    private readonly matches: TreeMatch[] = [],
  ) {}

  value(stored: Stored): unknown {
    return readValue(stored, this.tables.pool);
  }

  flags(status: number): number {
    return (this.statusFlags[status] ??= flagsOf(entry(this.tables.statuses, status, 'status')));
  }

  /** The tree that an agent is to run, matched with the one that it was saved under. */
  matchFor(record: AgentRecord): TreeMatch {
    const match = this.match(record.tree);
    return this.fits(record, match) ? match : match.nonExclusive;
  }

  /** An agent with the defaults of its tree, in no world's list yet. */
  blankAgent(record: AgentRecord, self: unknown, id = record.id, serial = record.serial): LiveAgent {
    return this.adopt(record, new LiveAgent(this.engine, this.matchFor(record).tree, serial, id, self));
  }

  /** Makes a blank agent the one that a record stands for. */
  adopt(record: AgentRecord, agent: LiveAgent): LiveAgent {
    if (record.unnamed && agent.id === record.id) agent.flags |= AgentFlag.Unnamed;
    this.stores.set(record.serial, agent);
    return agent;
  }

  /** A node as a tree of its own, compiled once for all the agents that need it. */
  subtreeAt(node: CompiledNode): CompiledTree {
    return this.subtrees.get(node) ?? this.subtrees.set(node, compileSubtree(node)).get(node)!;
  }

  cellRecord(index: number): CellRecord {
    return entry(this.tables.cells, index, 'shared key');
  }

  cell(index: number): Cell {
    if (this.cells[index]) return this.cells[index];
    const { owner: serial, key: id } = this.cellRecord(index);
    // The owner may be destroyed, or may no longer have the key, while others still share it.
    const saved = this.stores.get(serial);
    const owner = saved?.keyById(id)
      ? saved
      : new SharedStore(this.engine, serial, { [id]: undefined }, 'unnamed');
    return this.loadCell(index, owner, owner.keyById(id)!);
  }

  /** Makes a saved cell, for a known owner. */
  loadCell(index: number, owner: Store, key: Key): Cell {
    const { value, queue, taken = 0 } = this.cellRecord(index);
    if (value === undefined && queue === undefined)
      throw new DamagedData(`shared key ${index} has no value.`);
    const content = queue
      ? new Queue(
          queue.map(([item, time, rank]) => ({ item: this.value(item), time: time + this.shift, rank })),
        )
      : this.value(value!);
    const cell = owner instanceof SharedStore ? owner.promote(key) : new Cell(owner, key, content);
    return (this.cells[index] = Object.assign(cell, { content, taken }));
  }

  /** Queues a timer or a frame call. Nothing is added to the clock until `setTimers`. */
  schedule<W extends Waiter>(agent: AgentState, waiter: W, when: When): W {
    if (when[0] === 'paused') (waiter as Waiter as AgentTimer).remaining = when[1];
    else if (when[0] !== 'never') this.waiting.push([agent, waiter, when]);
    return waiter;
  }

  /** Sets the timers and frame calls, in their saved order. Turns come first, since frame calls may wait for them. */
  setTimers(): void {
    const { clock } = this.engine;
    const { timers } = clock;
    const waiting = this.waiting.splice(0);
    const timed = waiting.filter(([, , when]) => when[0] === 'timer');
    if (!this.keepsOrder) timed.sort((a, b) => a[2][1] - b[2][1] || a[2][2] - b[2][2]);
    for (const [, waiter, [, time, order]] of timed) {
      // Clean-up could not go on while the world was down, so that time does not count against it.
      const due =
        time + this.shift + (waiter instanceof AgentTimer && waiter.kind === 'deadline' ? this.elapsed : 0);
      const isOverdue = this.elapsed > 0 && due <= clock.now;
      this.hasOverdue ||= isOverdue;
      timers.add(waiter as Timer, isOverdue ? clock.now : due, this.keepsOrder ? order : undefined);
    }
    const framed = waiting.filter(([, , when]) => when[0] === 'frame').sort((a, b) => a[2][2] - b[2][2]);
    for (const [agent, waiter, [, time, listIndex]] of framed) {
      const list = frameListOf(agent, frameListFor(waiter as FrameWaiter));
      if (this.reusesIndexes) list.addAt(waiter as FrameWaiter, listIndex);
      else list.add(waiter as FrameWaiter, time + this.shift + this.elapsed);
    }
  }

  match(index: number): TreeMatch {
    if (this.matches[index]) return this.matches[index];
    const saved = this.treeShape(index);
    const tree = this.trees.get(saved.name);
    if (tree) return (this.matches[index] = new TreeMatch(saved, tree));
    throw new Error(
      `The data needs tree "${saved.name}". Pass it in "trees".${suggestion(saved.name, this.trees.keys())}`,
    );
  }

  treeShape(index: number): TreeShape {
    return entry(this.tables.trees, index, 'tree');
  }

  /**
   * Whether the saved open nodes fit the tree's slots. A node that now allows one open child may have had several, such
   * as a selector that used to suspend its branches.
   */
  fits({ nodes }: AgentRecord, match: TreeMatch): boolean {
    return nodes.every(([index, status], at) => {
      const parent = match.node(index)?.parent;
      if (!parent?.isExclusive || parent.children.length === 1) return true;
      // A first child comes right after its parent.
      return !(this.flags(status) & Flag.Preempted) && nodes[at - 1]?.[0] === match.parentOf(index);
    });
  }
}
