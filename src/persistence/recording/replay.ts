import type { World } from '../../index.js';
import { checkFunction, checkOptions, DamagedData, Playback } from '../../internal.js';
import { decodeTables } from '../format/values.js';
import { checkTrees } from '../options.js';
import type { LoadOptions } from '../options.js';
import { isInput, openRecording } from './log.js';
import type { Entry, EntryOf } from './log.js';
import { applyInput } from './replay-inputs.js';
import { ReplayInterceptor } from './replay-interceptor.js';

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

class Player implements Replay {
  readonly world: World;
  private readonly cursor: ReplayInterceptor;

  constructor(
    private readonly playback: Playback,
    log: readonly Entry[],
    readonly endTime: number,
    hasOlderLaws: boolean,
  ) {
    this.world = playback.world;
    this.cursor = new ReplayInterceptor(playback, hasOlderLaws);
    // It has no log yet, so that the guards which are read on the way use up no entry.
    playback.begin(this.cursor);
    this.cursor.log = log;
  }

  get isDone(): boolean {
    return this.cursor.next === undefined;
  }

  step(): boolean {
    const { cursor } = this;
    const hasMore = !this.isDone;
    while (cursor.next) {
      this.play(cursor.next);
      this.playback.flush();
      cursor.learnGuards();
      if (cursor.next?.is === 'time') break;
    }
    if (cursor.divergence) throw cursor.divergence;
    return hasMore;
  }

  run(until = Infinity): void {
    const isDue = (entry?: Entry) => entry && (entry.is !== 'time' || entry.time <= until);
    while (isDue(this.cursor.next)) this.step();
    if (this.cursor.divergence) throw this.cursor.divergence;
  }

  private play(entry: Entry): void {
    const { cursor, playback } = this;
    if (entry.is !== 'time' && entry.is !== 'visit' && !isInput(entry)) {
      if (!cursor.visited) throw new DamagedData('its log begins in the middle of a step.');
      return cursor.diverge(cursor.visited, undefined, 'nothing more');
    }
    cursor.position++;
    if (entry.is === 'visit') return this.visit(entry);
    if (entry.is !== 'time') return applyInput(playback, entry);
    // Only the log fires a timer, so one that falls due before this time is not the recording's.
    const overdue = entry.late ? undefined : playback.takeOverdue(entry.time);
    if (!overdue) return playback.setTime(entry);
    const { path } = overdue.node.info;
    const recorded = `nothing until ${entry.time} ms`;
    cursor.stopAt(overdue.due, overdue.agent.id, path, recorded, `a timer comes for ${path}`);
  }

  private visit({ agent: id, by, node: index, guard, fresh }: EntryOf<'visit'>): void {
    const { cursor, playback } = this;
    cursor.visited = playback.agent(id);
    if (fresh) playback.beginImpulse();
    if (by === 'queue') return playback.serve(id);
    const match = playback.match(id);
    const node = by === 'poll' || by === 'throttle' ? match.tree.root : match.node(index);
    const due = node ? playback.fire(id, { kind: by, node, guard: node.guards[guard] }) : Infinity;
    // A guard that was read again to no effect need not be watched here.
    if (due === undefined || by === 'recheck' || by === 'audit') return;
    const path = match.pathOf(index);
    const recorded = `${by === 'frame' ? 'a frame' : 'a timer'} comes for ${path}`;
    const replayed = due === Infinity ? 'it is not waiting for that' : `that timer is set for ${due} ms`;
    cursor.stopAt(playback.time, id, path, recorded, replayed);
  }
}

/** Opens a recording, or its JSON text, at its start. Subscribe to the replay's world, then `step` or `run` it. */
export function replay(data: unknown, options: ReplayOptions): Replay {
  checkOptions('replay', options, ['trees', 'codec', 'self']);
  const { codec, self } = options;
  checkFunction('replay: self', self);
  const trees = checkTrees('replay', options.trees);
  const { world: start, tables, log, olderLaws = false } = openRecording(data);
  const playback = new Playback(start, { tables: decodeTables(tables, codec, trees), trees, self });
  return new Player(
    playback,
    log,
    log.findLast((entry) => entry.is === 'time')?.time ?? start.time,
    olderLaws,
  );
}
