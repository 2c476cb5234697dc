import type { AgentState } from '../agent-state.js';
import { keysRead, normalize, Situation } from './situation.js';
import type { Step } from './step.js';

// Sizes are in numbers and references, of 8 bytes each.

/** What the atlas of any tree may hold, and the most that it ever does: 256 kB and 64 MB. */
const MIN_ROOM = 2 ** 15;
const MAX_ROOM = 2 ** 23;
const SITUATION_SIZE = 48;
const STEP_SIZE = 16;

/** How far the cost of sharing may run ahead of its gain. A unit is about the time that one step takes. */
const MAX_DEBT = 4096;

/**
 * The situations that one tree's agents have been in. It keeps itself from costing more than it saves: it grows
 * no larger than the control states of its agents would be, and a tree whose routes break off is left to the laws.
 */
export class Atlas {
  /** The situation of an agent that has not started. */
  readonly origin: Situation;
  /** How many agents run the tree. */
  population = 0;
  private used = 0;
  private debt = 0;
  private readonly byHash = new Map<number, Situation[]>();

  constructor(private readonly controlSize: number) {
    this.origin = new Situation(Array.from({ length: controlSize }, () => 0));
    this.byHash.set(0, [this.origin]);
  }

  /** Whether it may grow. */
  get hasRoom(): boolean {
    return this.used < Math.min(MIN_ROOM + this.population * this.controlSize, MAX_ROOM);
  }

  /** Notes the room that a new step takes. */
  count(step: Step): void {
    this.used += STEP_SIZE + step.shown.length;
  }

  /** Notes that a route has spared the laws some steps. */
  credit(steps: number): void {
    if (this.debt > 0) this.debt -= steps;
  }

  /** Lets an agent that has settled alone share its situation again, unless that has lately been in vain. */
  offer(agent: AgentState): void {
    this.credit(1);
    if (this.debt >= MAX_DEBT) return;
    this.debt += 24 + (this.controlSize >> 2);
    const situation = this.situationOf(agent);
    if (situation !== undefined) agent.enter(situation);
  }

  /** The situation that a settled agent's own control state amounts to, if it is known or there is room for it. */
  situationOf(agent: AgentState): Situation | undefined {
    if (!normalize(agent)) return undefined;
    const { control } = agent;
    const hash = hashOf(control);
    const alike = this.byHash.get(hash) ?? [];
    const known = alike.find((situation) => areEqual(situation.control, control));
    if (known !== undefined || !this.hasRoom) return known;
    const situation = new Situation(control, keysRead(agent));
    this.used += SITUATION_SIZE + control.length + agent.keys.length;
    this.byHash.set(hash, [...alike, situation]);
    return situation;
  }
}

function hashOf(control: readonly number[]): number {
  let hash = 0;
  for (let index = 0; index < control.length; index++) {
    if (control[index] === 0) continue;
    hash = Math.imul(hash ^ control[index]!, 0x9e3779b1) + index;
    hash ^= hash >>> 15;
  }
  return hash >> 2;
}

function areEqual(a: readonly number[], b: readonly number[]): boolean {
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}
