import type { Happening, Report } from '../../protocol.js';
import { isActive, Moment, type NodeState } from './moment.js';
import { NodeTable, type ViewNode } from './node-table.js';
import { SwitchFinder } from './switches.js';

const MAX_HAPPENINGS = 40_000;
// Dropping a quarter at a time keeps the cost of indexing what is left rare.
const KEPT_HAPPENINGS = 30_000;

/** A node's state from `time` until its next step. */
export type Step = NodeState & { readonly time: number };

/** The recent past of the watched agent. The oldest of it is folded into `base`. */
export class History {
  start: number;
  now: number;
  base: Moment;
  present: Moment;
  happenings: Happening[] = [];
  /** Each node's states, oldest first. */
  lanes: Step[][] = [];
  private readonly table: NodeTable;
  private finder!: SwitchFinder;
  private dropped = 0;

  constructor(readonly agent: Extract<Report, { is: 'agent' }>) {
    this.table = new NodeTable(agent.nodes);
    this.start = this.now = agent.baseline.time;
    const mounted = agent.baseline.mounted.map(({ info, state }) =>
      this.table.begin(info, state, this.start),
    );
    this.base = this.present = Moment.of(agent.baseline).after(mounted);
    this.reindex();
  }

  /** The tree's nodes, and then the mounted ones that this history has. */
  get nodes(): readonly ViewNode[] {
    return this.table.nodes;
  }

  get switches() {
    return this.finder.found;
  }

  /** If that drops mounted nodes, the rest are numbered anew, and it returns the numbers that they had. */
  add(reported: readonly Happening[], now: number): number[] | undefined {
    const happenings = reported.flatMap((each) =>
      each.is === 'mounted' ? (this.table.eventOf(each) ?? []) : each,
    );
    while (this.lanes.length < this.nodes.length) this.lanes.push([{ state: 'none', time: this.start }]);
    this.now = Math.max(this.now, now);
    if (happenings.length > 0) this.present = this.present.after(happenings);
    for (const happening of happenings) this.index(happening, this.happenings.push(happening) - 1);
    return this.happenings.length > MAX_HAPPENINGS ? this.forgetOldest() : undefined;
  }

  /** The agent once everything at `time` had happened. */
  at(time: number): Moment {
    return this.base.after(this.happenings.filter((happening) => happening.time <= time));
  }

  /** Whether a node entered any state between two times. */
  hasChanged(node: number, from: number, to: number): boolean {
    return this.lastChange(node, to) >= from;
  }

  /** Whether a node was active at any point between two times. */
  wasActive(node: number, from: number, to: number): boolean {
    const lane = this.lanes[node]!;
    return this.hasChanged(node, from, to) || isActive(lane.findLast(({ time }) => time <= to) ?? lane[0]!);
  }

  /** When a node last entered a state, up to a time. `-Infinity` if it has not. */
  lastChange(node: number, to: number): number {
    const lane = this.lanes[node]!;
    const last = lane.findLastIndex(({ time }) => time <= to);
    return last > 0 ? lane[last]!.time : -Infinity;
  }

  /** What is still kept of all that came before the happening with this serial number. */
  before(serial: number): Happening[] {
    return this.happenings.slice(0, Math.max(0, serial - this.dropped));
  }

  /** The time of the nearest lifecycle event before or after `time`. */
  eventBeside(time: number, direction: -1 | 1): number | undefined {
    const isBeyond = (each: Happening) => each.is === 'event' && (each.time - time) * direction > 0;
    return (direction > 0 ? this.happenings.find(isBeyond) : this.happenings.findLast(isBeyond))?.time;
  }

  private forgetOldest(): number[] | undefined {
    const oldest = this.happenings.splice(0, this.happenings.length - KEPT_HAPPENINGS);
    this.base = this.base.after(oldest);
    this.start = oldest.at(-1)!.time;
    this.dropped += oldest.length;
    const kept = this.dropUnusedNodes();
    this.reindex();
    return kept;
  }

  private dropUnusedNodes(): number[] | undefined {
    const used = new Set(this.happenings.flatMap((each) => (each.is === 'event' ? each.node : [])));
    const kept = this.table.keep((node) => used.has(node) || isActive(this.base.stateOf(node)));
    if (!kept) return undefined;
    const numbers = new Map(kept.map((old, node) => [old, node]));
    this.happenings = this.happenings.map((each) =>
      each.is === 'event' ? { ...each, node: numbers.get(each.node)! } : each,
    );
    this.base = this.base.keeping(kept);
    this.present = this.present.keeping(kept);
    return kept;
  }

  private reindex(): void {
    this.finder = new SwitchFinder(this.nodes);
    this.lanes = this.nodes.map((_, node) => [{ ...this.base.stateOf(node), time: this.start }]);
    this.happenings.forEach((happening, position) => this.index(happening, position));
  }

  private index(happening: Happening, position: number): void {
    if (happening.is !== 'event') return;
    this.lanes[happening.node]?.push(happening);
    this.finder.see(happening, this.dropped + position);
  }
}
