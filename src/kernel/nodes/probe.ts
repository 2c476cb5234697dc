import type { Answer, Probe, Readiness } from '../../api/contract.js';
import type { AgentState } from '../agent-state.js';
import { nextActive, nextOpen } from '../children.js';
import { readGuard } from '../guards/evaluate.js';
import type { Thrown } from '../guards/evaluate.js';
import { hasDueGuards } from '../guards/invalidate.js';
import { Reads } from '../guards/tracker.js';
import { markStamp } from '../guards/watchers.js';
import { leaveRoute } from '../routes/effect.js';
import type { Place } from '../tree/place.js';
import { Bit } from '../word.js';
import { runNodeEffect } from './node-effect.js';
import type { NodeEffect } from './node-effect.js';
import { NodeSurroundings } from './surroundings.js';

/** Stamps below this stand for nodes, by index, in a control state that is shared. */
export const FIRST_STAMP = 2 ** 21;
/** A stamp that no guard bears. */
export const NO_STAMP = 2 ** 30 - 1;

/** Reads guards on behalf of one node at a time. A world has one, which it points at the node being called. */
export class NodeProbe extends NodeSurroundings implements Probe {
  /** The node being called. `place` is the same, or the descendant whose `ready` it is asking. */
  caller!: Place;
  /** What it stamps on the guards that it reads, and what it stamped in its previous call. */
  stamp = 0;
  previous = NO_STAMP;
  /** The error of a guard that `place` has read in this call, itself or through a child. */
  thrown: Thrown | undefined = undefined;
  /** Whether every entry guard must be read, not only those that decide. */
  private isThorough = false;
  private isFirstLook = false;

  get errored(): boolean {
    return (
      this.thrown !== undefined ||
      (this.place === this.caller && (this.agent.word(this.place) & Bit.Errored) !== 0)
    );
  }

  test(index: number): boolean {
    const site = this.site(index);
    const reads = readGuard(this.agent, site, this.stamp, this.previous, this.isFirstLook);
    if (reads & Reads.Threw) this.thrown = this.outside.slots[site.value] as Thrown;
    return (reads & Reads.Truthy) !== 0;
  }

  watch(index: number): unknown {
    this.test(index);
    return this.reading(index);
  }

  effect<R extends Answer>(work: NodeEffect<R>): R {
    return runNodeEffect(this.agent, this.place, work) as R;
  }

  ready(index: number): Readiness {
    const child = this.child(index);
    if (this.place === this.caller) {
      const { agent } = this;
      const word = agent.word(child);
      // Its guards are its own to watch.
      if ((word & (Bit.Open | Bit.Decided)) === Bit.Open) return true;
      if (word & Bit.PassedOver && hasDueGuards(agent)) this.probePassedOver(agent, child);
      if (agent.word(child) & Bit.PassedOver) return false;
    }
    return this.probe(child);
  }

  anyReady(): Readiness {
    let first: Readiness = false;
    for (let index = 0; index < this.place.children.length && (!first || this.isThorough); index++) {
      const readiness = this.ready(index);
      first ||= readiness;
    }
    return first;
  }

  /** Reads all of a branch's entry guards under its own stamp, so that a change of any is seen (S4). */
  probePassedOver(agent: AgentState, branch: Place, isFirstLook = false): void {
    const { caller, stamp, previous, thrown } = this;
    this.agent = agent;
    this.place = this.caller = branch.parent!;
    this.stamp = markStamp(branch);
    this.previous = agent.word(branch) & Bit.PassedOver ? this.stamp : NO_STAMP;
    this.isThorough = true;
    this.isFirstLook = isFirstLook;
    this.probe(branch);
    this.isThorough = this.isFirstLook = false;
    this.place = this.caller = caller;
    this.stamp = stamp;
    this.previous = previous;
    this.thrown = thrown;
  }

  /** Whether a suspended node may go on, and with `isDeep`, each of the nodes that would resume with it (S5). */
  holds(agent: AgentState, place: Place, isDeep: boolean): boolean {
    if (agent.word(place) & Bit.Decided) return true;
    if (place.kind.holds) {
      const { stamp, previous } = this;
      this.agent = agent;
      this.stamp = 0;
      this.previous = NO_STAMP;
      const holds = this.ask(place, place.kind.holds);
      this.stamp = stamp;
      this.previous = previous;
      if (!holds) return false;
    }
    // A `run` subtree resumes with its node; a held branch waits for its own turn.
    const next = place.hasPhases ? nextOpen : nextActive;
    for (let child = isDeep && next(agent, place); child; child = next(agent, place, child)) {
      if (!(agent.word(child) & (Bit.Parked | Bit.Postponed)) && !this.holds(agent, child, true))
        return false;
    }
    return true;
  }

  protected child(index: number): Place {
    return this.place.children[index] ?? this.missing('child', index);
  }

  protected probe(place: Place): Readiness {
    const { ready, shields } = place.kind;
    // Its children go on while the branch around it stops, and reading their guards would take their watch away.
    if (shields && (this.agent.word(place) & (Bit.Open | Bit.Decided)) === Bit.Open) return true;
    return ready === undefined || this.ask(place, ready);
  }

  private ask(place: Place, question: (n: Probe) => Readiness): Readiness {
    const { place: asker, thrown } = this;
    let answer: Readiness = false;
    this.place = place;
    this.thrown = undefined;
    if (!place.kind.pure) leaveRoute(this.agent);
    try {
      answer = question(this);
    } catch (error) {
      this.outside.reportError(error, place.info.path, place);
    }
    this.place = asker;
    this.thrown ??= thrown;
    return answer;
  }
}
