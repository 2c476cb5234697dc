import {
  Bit,
  Due,
  Flag,
  hasThrown,
  isAtRest,
  isLive,
  isRecord,
  isUndecided,
  jobOf,
  markStamp,
  NO_SLOT,
  noteLateReads,
  noteLingering,
  Reads,
  serveFrame,
  setGenerator,
  setPolled,
  show,
  shownIn,
  Stage,
  stageOf,
  takeControl,
  Task,
  Thrown,
  truthOf,
  Turn,
  widen,
} from '../../internal.js';
import type { AgentState, Key, Place, Site } from '../../internal.js';
import { DamagedData, entry } from '../format/envelope.js';
import type { SavedAgent, SavedGuard, SavedKey, SavedWork, When } from '../format/schema.js';
import { readError } from '../format/values.js';
import { HOMES } from './alarm-kinds.js';
import type { Match } from './match.js';
import type { Reader } from './reader.js';

/** In place of an object that a guard returned, until the guard has been read again. */
export const SOME_OBJECT = Object.freeze({});

/** Fills the fresh slots of an agent from saved data, as far as its tree still has the nodes and keys. It runs no hook. */
export class AgentLoader {
  private readonly match: Match;

  constructor(
    private readonly agent: AgentState,
    private readonly saved: SavedAgent,
    private readonly reader: Reader,
  ) {
    this.match = reader.match(saved.tree);
  }

  loadKeys(): void {
    const { agent, saved, match, reader } = this;
    if (saved.keys.length !== match.keys.length)
      throw new DamagedData(`agent "${saved.id}" lacks some of its keys.`);
    match.keys.forEach((key, index) => key && !key.derive && this.loadKey(key, saved.keys[index]!));
    if (reader.shift === 0) return;
    const times = new Set(
      match.layout.places.map((place) => place.description.definition.kept?.isTime && place.kept),
    );
    for (const key of times) if (key) agent.slots[key.slot] = (agent.read(key) as number) + reader.shift;
  }

  /** `tasks` is the work in flight of an agent that never left the process, by saved node. */
  loadNodes(tasks?: ReadonlyMap<number, Task>): void {
    const { agent, saved, match, reader } = this;
    takeControl(agent);
    if (saved.evaluation !== undefined) agent.more.evaluation = saved.evaluation;
    if (typeof saved.evaluation === 'number') agent.flags |= Flag.Periodic;
    if (saved.evaluation !== undefined) agent.flags |= Flag.Polls | Flag.Unswept;
    if (saved.random) setGenerator(agent, saved.random);

    for (let at = 0; at < saved.nodes.length; at += 2) {
      const place = match.place(saved.nodes[at]!);
      const word = reader.word(saved.nodes[at + 1]!);
      if (place) this.loadWord(place, word);
    }
    this.each(saved.memory, (place, [, memory]) => {
      if (place.memory !== NO_SLOT) {
        const { shiftMemory } = place.kind;
        const value = reader.value(memory);
        agent.slots[place.memory] =
          shiftMemory && reader.shift !== 0 ? shiftMemory(value, reader.shift) : value;
      }
      if (place.cursor !== NO_SLOT && Number.isInteger(memory))
        agent.control[place.cursor] = memory as number;
    });
    for (const place of match.layout.places) {
      // A node that had no memory when it was saved.
      if (place.memory === NO_SLOT || agent.slots[place.memory] !== undefined) continue;
      if (!isAtRest(agent.word(place))) agent.slots[place.memory] = place.kind.memory!();
    }
    this.each(saved.rounds, (place, [, hasTicked, rounds]) => {
      if (place.round === NO_SLOT) return;
      agent.slots[place.round] = reader.engine.clock.lastTick - Number(hasTicked);
      agent.slots[place.round + 1] = rounds;
    });
    this.each(saved.causes, (place, [, cause]) => {
      (agent.more.causes ??= new Map()).set(place, Object.freeze(cause));
      agent.update(place, 0, Bit.HasCause);
    });
    this.each(saved.errors, (place, [, error]) =>
      (agent.more.errors ??= new Map()).set(place, readError(error)),
    );
    if (saved.turn) reader.await(agent, (agent.more.turn = new Turn(agent)), saved.turn[0]);
    for (const guard of saved.guards ?? []) this.loadGuard(guard);
    if (saved.turn) this.loadWritten(saved.turn[1]);
    for (const work of saved.work ?? []) this.loadWork(work, tasks?.get(work.node));
    for (const [kind, node, guard, when] of saved.alarms ?? []) {
      const place = kind === 'poll' ? match.layout.root : match.place(node);
      if (kind === 'filter' && !this.fitsHost(place?.sites[guard], when)) continue;
      const alarm = place && HOMES[kind].make(agent, place, place.sites[guard]);
      if (alarm) reader.await(agent, alarm, when);
      if (kind === 'poll') agent.flags |= Flag.Polls | Flag.Unswept;
    }
  }

  /** A changed tree may have given a filter another host, which is at rest, or suspended when the old one was not. */
  private fitsHost(site: Site | undefined, when: When): boolean {
    const word = site ? this.agent.word(site.host) : 0;
    if (isAtRest(word)) return false;
    return when[0] === 'paused' ? !isLive(word) : stageOf(word) !== Stage.Suspended;
  }

  private each<Row extends [number, ...unknown[]]>(
    rows: Row[] | undefined,
    load: (place: Place, row: Row) => void,
  ): void {
    for (const row of rows ?? []) {
      const place = this.match.place(row[0]);
      if (place) load(place, row);
    }
  }

  private loadKey(key: Key, saved: SavedKey): void {
    const { agent, reader } = this;
    if (!isRecord(saved)) agent.slots[key.slot] = reader.value(saved);
    else if ('thrown' in saved) agent.slots[key.slot] = new Thrown(readError(saved));
    else {
      const cell = reader.cell(saved.cell);
      if (cell.owner === agent && cell.key.id === key.id) cell.key = key;
      agent.link(key, cell);
    }
  }

  private loadWord(place: Place, word: number): void {
    const { agent } = this;
    show(agent, place, shownIn(word));
    agent.control[place.word] = word & Bit.Open ? word : word & (Bit.PassedOver | Bit.Held);
    if (place.cursor !== NO_SLOT && !isAtRest(word)) agent.control[place.cursor] = place.kind.cursor!;
    if (word & Bit.Open) widen(agent, place);
    if (isUndecided(word) && place.stamp !== NO_SLOT) agent.control[place.stamp] = agent.gate.newStamp();
    const isUnreported = word & Bit.Decided && word & Bit.Open;
    if (stageOf(word) === Stage.Stopping || isUnreported) noteLingering(agent);
  }

  /** The keys written since the last turn. They name the cause of whatever that turn finds changed. */
  private loadWritten(written: readonly number[]): void {
    const { keys, layout } = this.match;
    const turn = this.agent.more.turn!;
    // A list of due guards is never empty. Any guard will do, since one that is up to date is skipped.
    if (!turn.due && written.length > 0 && layout.sites[0]) (turn.due = new Due()).add(layout.sites[0]);
    if (turn.due) turn.due.keys = new Set(written.flatMap((index) => keys[index] ?? []));
  }

  private loadGuard(saved: SavedGuard): void {
    const { agent, match, reader } = this;
    const site = match.place(saved.node)?.sites[saved.guard ?? 0];
    if (site === undefined) return;
    const { value, outdated } = saved;
    if (!isRecord(value)) agent.slots[site.value] = reader.value(value);
    else agent.slots[site.value] = 'thrown' in value ? new Thrown(readError(value)) : SOME_OBJECT;
    // A stream's error is one object in both places, or reading it again would count as a change.
    const fed = site.hidden && agent.slots[site.hidden.slot];
    if (hasThrown(fed) && hasThrown(agent.slots[site.value])) agent.slots[site.value] = fed;

    const { tracker } = match.layout;
    tracker.mask = 0;
    for (const index of saved.reads) {
      const key = entry(match.keys, index, 'key');
      if (key) tracker.subscribe(agent, site, key);
    }
    const staleness = outdated === 'written' ? Reads.Stale : outdated ? Reads.Expired : 0;
    const elapsed = outdated === 'elapsed' ? Reads.Elapsed : 0;
    agent.control[site.reads] = tracker.mask | truthOf(agent.slots[site.value]) | staleness | elapsed;
    noteLateReads(agent, site);
    if (saved.polled) setPolled(agent, site, true);

    const watcher = saved.watcher === undefined ? undefined : match.place(saved.watcher);
    const branch = saved.passedOver === undefined ? undefined : match.place(saved.passedOver);
    if (branch) agent.control[site.stamp] = markStamp(branch);
    else if (watcher && watcher.stamp !== NO_SLOT) agent.control[site.stamp] = agent.int(watcher.stamp);
    const turn = agent.extras?.turn;
    if (outdated && turn && (branch || watcher || site.filter !== NO_SLOT))
      (turn.due ??= new Due()).add(site);
  }

  private loadWork({ node, phase, by, resumed }: SavedWork, live: Task | undefined): void {
    const { agent, reader } = this;
    const place = this.match.place(node);
    if (place === undefined || place.task === NO_SLOT) return;
    const work = place.kind.phases?.[phase];
    // Work that the tree no longer has ends at its next call; `run` work holds instead, as having none does.
    const gone = phase === 'run' ? undefined : doNothing;
    const hook = by === 'subtree' ? undefined : typeof work === 'function' ? work : gone;
    if (by !== 'subtree' && hook === undefined) return live?.cancel();

    if (live) live.job = { ...live.job, place, hook };
    const task =
      live ?? new Task(agent, jobOf(agent, place, phase, hook, resumed || by === 'async', serveFrame));
    agent.update(place, 0, Bit.Working);
    agent.slots[place.task] = task;
    if (Array.isArray(by)) reader.await(agent, task, by);
  }
}

function doNothing(): void {}
