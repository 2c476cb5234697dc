import type { World } from '../../index.js';
import { Alarm, checkFunction, checkOptions, Reads, serveFrame, taskOf } from '../../internal.js';
import type { Engine, LiveAgent, Ring } from '../../internal.js';
import { DamagedData } from '../format/envelope.js';
import { addressOf, HOMES } from '../snapshot/alarm-kinds.js';
import { SOME_OBJECT } from '../snapshot/load-agent.js';
import { treesByName } from '../snapshot/options.js';
import type { LoadOptions } from '../snapshot/options.js';
import { adoptObject } from '../snapshot/revive.js';
import { loadWorld } from '../snapshot/world.js';
import { Cast } from './cast.js';
import { Divergence } from './divergence.js';
import { isInput, openRecording } from './log.js';
import type { Entry, EntryOf } from './log.js';
import { ReplayTap } from './replay-tap.js';

/** What a recording needs in order to be played. */
export interface ReplayOptions extends LoadOptions {
  /** Each agent's `self`. Only a node of your own that reads `n.self` needs it. */
  self?: (agentId: string) => unknown;
}

/** A recording being played. No hook, sensor or polled guard is called: the recording answers for them. */
export interface Replay {
  /** To read and to subscribe to. Only the replay moves it. */
  readonly world: World;
  /** The world time at which the recording ends. */
  readonly endTime: number;
  readonly isDone: boolean;
  /** Plays the next call into the world, or the next instant of time. Returns false at the end. Throws a `Divergence`. */
  step(): boolean;
  /** Plays all that happened up to a world time (default: all). Throws a `Divergence`. */
  run(until?: number): void;
}

/** Times closer than this are the same. */
const TOLERANCE = 1e-6;

class Player implements Replay {
  private readonly engine: Engine;
  private readonly firstMoment: number;
  private lastAgent: LiveAgent | undefined;

  constructor(
    readonly world: World,
    readonly endTime: number,
    private readonly tap: ReplayTap,
    private readonly cast: Cast,
  ) {
    this.engine = cast.reader.engine;
    this.firstMoment = this.engine.clock.lastTick;
  }

  get isDone(): boolean {
    return this.tap.next === undefined;
  }

  step(): boolean {
    const { tap } = this;
    const hasMore = !this.isDone;
    while (tap.next) {
      this.play(tap.next);
      this.engine.drain();
      if (tap.next?.is === 'time') break;
    }
    if (tap.divergence) throw tap.divergence;
    return hasMore;
  }

  run(until = Infinity): void {
    const isDue = (entry?: Entry) => entry && (entry.is !== 'time' || entry.time <= until);
    while (isDue(this.tap.next)) this.step();
    if (this.tap.divergence) throw this.tap.divergence;
  }

  private play(entry: Entry): void {
    const { tap, engine } = this;
    if (entry.is !== 'time' && entry.is !== 'visit' && !isInput(entry)) {
      if (!this.lastAgent) throw new DamagedData('its log begins in the middle of a step.');
      return tap.diverge(this.lastAgent, undefined, 'nothing more');
    }
    tap.position++;
    if (entry.is === 'visit') return this.visit(entry);
    if (entry.is !== 'time') return this.cast.apply(entry);
    tap.divergence = this.missedTimer(entry.time);
    if (tap.divergence) return;
    engine.clock.time = entry.time;
    engine.clock.moment = this.firstMoment + 1 + entry.moment;
    engine.clock.lastTick = entry.tick === 0 ? this.firstMoment : this.firstMoment + 1 + entry.tick;
  }

  /** Only the log rings a timer, so one that falls due before `time` is not the recording's. */
  private missedTimer(time: number): Divergence | undefined {
    const { timers } = this.engine.clock;
    for (let due = timers.nextDue; due < time - TOLERANCE; due = timers.nextDue) {
      const timer = timers.takeNext();
      // Turns and polls are logged only if they change something.
      if (!(timer instanceof Alarm)) continue;
      const [kind, node] = addressOf(timer);
      if (kind === 'recheck' || kind === 'poll') continue;
      const { id, binding } = timer.agent;
      const { path } = binding.layout.places[node]!.info;
      return new Divergence(due, id, path, `nothing until ${time} ms`, `a timer comes for ${path}`);
    }
    return undefined;
  }

  private visit({ agent: id, by, node, guard, fresh }: EntryOf<'visit'>): void {
    const { engine, cast } = this;
    const { clock } = engine;
    const agent = (this.lastAgent = cast.agent(id));
    if (fresh) clock.impulse++;
    if (by === 'mail') return engine.serve(agent);
    if (by === 'poll') return engine.visit(agent, HOMES.poll.ring as Ring<undefined>, undefined);

    const place = cast.place(id, node);
    const task = by === 'frame' && place ? taskOf(agent, place) : undefined;
    if (task?.list) return serveFrame(task);
    const alarm = by === 'frame' ? undefined : place && HOMES[by].get(agent, place, place.sites[guard]);
    const due = alarm && alarm.ticket >= 0 ? clock.timers.dueOf(alarm) : undefined;
    // A poll that was missed is put off by the host's time, which a replay does not have.
    if (alarm && (alarm.list || by === 'recheck' || Math.abs((due ?? Infinity) - clock.time) < TOLERANCE)) {
      clock.timers.remove(alarm);
      return alarm.onTimer();
    }
    const path = cast.match(id).pathOf(node);
    const replayed = due === undefined ? 'it is not waiting for that' : `that timer is set for ${due} ms`;
    this.tap.divergence = new Divergence(
      clock.time,
      id,
      path,
      `${by === 'frame' ? 'a frame' : 'a timer'} comes for ${path}`,
      replayed,
    );
  }
}

/** Opens a recording, or its JSON text, at its start. Subscribe to the replay's world, then `step` or `run` it. */
export function replay(data: unknown, options: ReplayOptions): Replay {
  checkOptions('replay', options, ['trees', 'codec', 'self']);
  const { codec, self } = options;
  checkFunction('replay: self', self);
  const trees = treesByName('replay', options.trees);
  const { world: start, tables, log } = openRecording(data);

  const { world, reader, agents } = loadWorld(start, tables, { trees, codec, self }, { clock: 'manual' });
  const cast = new Cast(reader, self);
  // It stays busy for good, so that it serves only what the log says.
  world.engine.enter();
  // Guards' objects are got back under an empty log, so that reading them uses up no entry.
  world.engine.tap = new ReplayTap([], cast);
  agents.forEach((agent, index) => {
    cast.enlist(agent, start.agents[index]!);
    for (const site of agent.binding.layout.sites) {
      if (agent.slots[site.value] === SOME_OBJECT && !(agent.int(site.reads) & Reads.Outdated))
        adoptObject(agent, site);
    }
  });
  const tap = (world.engine.tap = new ReplayTap(log, cast));
  const end = log.findLast((entry) => entry.is === 'time');
  return new Player(world, end?.time ?? start.time, tap, cast);
}
