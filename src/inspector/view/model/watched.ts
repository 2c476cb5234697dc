import type { Report } from '../../protocol.js';
import { History } from './history.js';
import type { Moment } from './moment.js';
import { Outline } from './outline.js';
import type { Switch } from './switches.js';

/** A larger tree opens with its idle branches folded. */
const MOST_NODES_UNFOLDED = 60;

/** The watched agent, and where in its tree and its past the user is looking. */
export class Watched {
  readonly history: History;
  outline: Outline;
  costs: Extract<Report, { is: 'costs' }>['rows'] = [];
  isGone = false;
  selected: number | undefined;
  chosenSwitch: Switch | undefined;
  private past: { time: number; moment: Moment } | undefined;

  /** Folds and the selection are kept from `previous` if it has the same tree. */
  constructor(agent: Extract<Report, { is: 'agent' }>, previous?: Watched) {
    this.history = new History(agent);
    if (previous && JSON.stringify(previous.history.nodes) === JSON.stringify(agent.nodes)) {
      this.outline = previous.outline;
      this.selected = previous.selected;
    } else {
      const whole = new Outline(agent.nodes);
      this.outline = agent.nodes.length > MOST_NODES_UNFOLDED ? whole.focusedOn(this.moment) : whole;
    }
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
