import type { Happening, Place, ReportOf, Switch } from '../../protocol.js';
import { isActive, Moment, type NodeState } from './moment.js';
import { NodeTable, type ViewNode } from './node-table.js';

const MAX_HAPPENINGS = 40_000;
// Dropping a quarter at a time keeps the cost of indexing what is left rare.
const KEPT_HAPPENINGS = 30_000;

/** A node's state from `time` until its next step. */
export type Step = NodeState & { readonly time: number };

/** The recent past of the watched agent. The oldest of it is folded into `base`. */
export class History {
  start: number;
  /** Those of the last event that is in `base`, and of the last of all. */
  startSerial: number;
  serial: number;
  now: number;
  base: Moment;
  present: Moment;
  happenings: Happening[] = [];
  /** Each node's states, oldest first. */
  lanes: Step[][] = [];
  switches: Switch[] = [];
  private readonly table: NodeTable;

  constructor(readonly agent: ReportOf<'agent'>) {
    this.table = new NodeTable(agent.nodes);
    this.start = this.now = agent.baseline.time;
    this.startSerial = this.serial = agent.baseline.serial;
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

  /** If that drops mounted nodes, the rest are numbered anew, and it returns the numbers that they had. */
  add(reported: readonly Happening[], now: number): number[] | undefined {
    const happenings = reported.flatMap((each) =>
      each.is === 'mounted' ? (this.table.eventOf(each) ?? []) : each,
    );
    while (this.lanes.length < this.nodes.length) this.lanes.push([{ state: 'none', time: this.start }]);
    this.now = Math.max(this.now, now);
    if (happenings.length > 0) this.present = this.present.after(happenings);
    for (const happening of happenings) {
      this.happenings.push(happening);
      this.index(happening);
    }
    return this.happenings.length > MAX_HAPPENINGS ? this.forgetOldest() : undefined;
  }

  /** Whether a place is within this history. */
  holds({ time, serial }: Place): boolean {
    const { isLatest } = this.agent;
    return serial === undefined
      ? time >= this.start && (isLatest || time <= this.now)
      : serial > this.startSerial && (isLatest || serial <= this.serial);
  }

  /** The agent right after an event, or else once everything at a time had happened. */
  at(place: Place): Moment {
    const { time, serial = this.failureAt(place) } = place;
    return this.base.after(
      serial === undefined ? this.happenings.filter((each) => each.time <= time) : this.upTo(serial),
    );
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

  /** What is still kept, up to and with the event that has this serial. */
  upTo(serial: number): Happening[] {
    const last = this.happenings.findLastIndex((each) => each.is === 'event' && each.serial <= serial);
    return this.happenings.slice(0, last + 1);
  }

  /** The time of the nearest lifecycle event before or after `time`. */
  eventBeside(time: number, direction: -1 | 1): number | undefined {
    const isBeyond = (each: Happening) => each.is === 'event' && (each.time - time) * direction > 0;
    return (direction > 0 ? this.happenings.find(isBeyond) : this.happenings.findLast(isBeyond))?.time;
  }

  /** For the place of an error: the serial of the `done` that tells of it, since the node may start again at once. */
  private failureAt({ time, path }: Place): number | undefined {
    const events = path === undefined ? [] : this.happenings.filter((each) => each.is === 'event');
    return events.find(
      (each) => each.time === time && each.error !== undefined && this.nodes[each.node]!.path === path,
    )?.serial;
  }

  private forgetOldest(): number[] | undefined {
    const oldest = this.happenings.splice(0, this.happenings.length - KEPT_HAPPENINGS);
    this.base = this.base.after(oldest);
    this.start = oldest.at(-1)!.time;
    this.startSerial = oldest.findLast((each) => each.is === 'event')?.serial ?? this.startSerial;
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
    this.switches = [];
    this.lanes = this.nodes.map((_, node) => [{ ...this.base.stateOf(node), time: this.start }]);
    for (const happening of this.happenings) this.index(happening);
  }

  private index(happening: Happening): void {
    if (happening.is === 'switch') this.switches.push(happening);
    if (happening.is !== 'event') return;
    this.lanes[happening.node]?.push(happening);
    this.serial = Math.max(this.serial, happening.serial);
  }
}
