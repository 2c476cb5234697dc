import type { Report } from '../../protocol.js';
import { History } from './history.js';
import { isActive, type Moment } from './moment.js';
import { Outline } from './outline.js';
import type { Switch } from './switches.js';

/** A larger tree opens with its idle branches folded and its quiet lanes hidden. */
const MAX_NODES_IN_FULL = 30;
/** A branch counts as idle this long after its end, so that a quick loop does not make the tree flicker. */
const IDLE_AFTER = 3000;

/** The watched agent, and where in its tree and its past the user is looking. */
export class Watched {
  readonly history: History;
  outline: Outline;
  costs: Extract<Report, { is: 'costs' }>['rows'] = [];
  isGone = false;
  /** Whether branches fold and unfold by themselves, as the agent leaves and enters them. */
  foldsIdle: boolean;
  hidesQuietLanes: boolean;
  selected: number | undefined;
  chosenSwitch: Switch | undefined;
  private past: { time: number; moment: Moment } | undefined;

  /** Folds and the selection are kept from `previous` if it has the same tree. */
  constructor(agent: Extract<Report, { is: 'agent' }>, previous?: Watched) {
    this.history = new History(agent);
    const isSameTree = JSON.stringify(previous?.history.nodes) === JSON.stringify(agent.nodes);
    const kept = isSameTree ? previous : undefined;
    const isLarge = agent.nodes.length > MAX_NODES_IN_FULL;
    this.outline = kept?.outline ?? new Outline(agent.nodes);
    this.selected = kept?.selected;
    this.foldsIdle = kept?.foldsIdle ?? isLarge;
    this.hidesQuietLanes = kept?.hidesQuietLanes ?? isLarge;
  }

  get isInPast(): boolean {
    return this.past !== undefined;
  }

  /** The time that is on show. */
  get time(): number {
    return this.past?.time ?? this.history.now;
  }

  get moment(): Moment {
    return this.past?.moment ?? this.history.present;
  }

  /** Brings the folds up to date with the moment on show. */
  refold(): void {
    if (!this.foldsIdle) return;
    const { history, moment, time } = this;
    const aboveSelected = this.outline.ancestorsOf(this.selected ?? 0);
    this.outline = this.outline.folding(
      (node) =>
        !isActive(moment.stateOf(node)) &&
        !history.hasChanged(node, time - IDLE_AFTER, time) &&
        !aboveSelected.includes(node),
    );
  }

  /** The nodes that get a lane in a stretch of time. A quiet one stays idle, or runs a child, throughout. */
  lanesBetween(from: number, to: number): readonly number[] {
    const { outline, moment, history } = this;
    if (!this.hidesQuietLanes) return outline.visible;
    return outline.inOrder().filter((node) => {
      const state = moment.stateOf(node);
      const isQuiet = !isActive(state) || (state.state === 'running' && outline.isParent(node));
      return !isQuiet || node === this.selected || history.hasChanged(node, from, to);
    });
  }

  scrubTo(wanted: number): void {
    const time = Math.min(Math.max(wanted, this.history.start), this.history.now);
    this.past = { time, moment: this.history.at(time) };
  }

  stepEvent(direction: -1 | 1): void {
    const time = this.history.eventBeside(this.time, direction);
    if (time !== undefined) this.scrubTo(time);
    else if (direction > 0) this.returnToPresent();
  }

  returnToPresent(): void {
    if (this.chosenSwitch) this.selected = undefined;
    this.past = this.chosenSwitch = undefined;
  }

  select(node: number): void {
    this.outline = this.outline.revealing(node);
    this.selected = node;
  }

  choose(chosen: Switch): void {
    this.chosenSwitch = chosen;
    this.outline = this.outline.revealing(chosen.entering.node);
    this.select(chosen.leaving.node);
    this.scrubTo(chosen.leaving.time);
  }
}
