import type { Happening, Report, TreeNode } from '../../protocol.js';
import { Moment, type NodeState } from './moment.js';
import { SwitchFinder } from './switches.js';

const MAX_HAPPENINGS = 40_000;
// Dropping a quarter at a time keeps the cost of indexing what is left rare.
const KEPT_HAPPENINGS = 30_000;

/** A node's state from `time` until its next step. */
export type Step = NodeState & { readonly time: number };

/** The recent past of the watched agent. The oldest of it is folded into `base`. */
export class History {
  readonly nodes: readonly TreeNode[];
  start: number;
  now: number;
  base: Moment;
  present: Moment;
  happenings: Happening[] = [];
  /** Each node's states, oldest first. */
  lanes: Step[][] = [];
  private finder!: SwitchFinder;
  private dropped = 0;

  constructor(readonly agent: Extract<Report, { is: 'agent' }>) {
    this.nodes = agent.nodes;
    this.start = this.now = agent.baseline.time;
    this.base = this.present = Moment.of(agent.baseline);
    this.reindex();
  }

  get switches() {
    return this.finder.found;
  }

  add(happenings: readonly Happening[], now: number): void {
    this.now = Math.max(this.now, now);
    if (happenings.length > 0) this.present = this.present.after(happenings);
    for (const happening of happenings) this.index(happening, this.happenings.push(happening) - 1);
    if (this.happenings.length > MAX_HAPPENINGS) this.forgetOldest();
  }

  /** The agent once everything at `time` had happened. */
  at(time: number): Moment {
    return this.base.after(this.happenings.filter((happening) => happening.time <= time));
  }

  /** Whether a node entered any state between two times. */
  hasChanged(node: number, from: number, to: number): boolean {
    const lane = this.lanes[node]!;
    const last = lane.findLastIndex(({ time }) => time <= to);
    return last > 0 && lane[last]!.time >= from;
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

  private forgetOldest(): void {
    const oldest = this.happenings.splice(0, this.happenings.length - KEPT_HAPPENINGS);
    this.base = this.base.after(oldest);
    this.start = oldest.at(-1)!.time;
    this.dropped += oldest.length;
    this.reindex();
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
