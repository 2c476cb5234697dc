import type { Cause } from '../api/events.js';
import type { Evaluation } from '../api/world.js';
import type { Subscription } from 'rxjs';
import type { RandomGenerator } from 'pure-rand/types/RandomGenerator';
import type { Key } from '../blackboard/keys.js';
import { Store } from '../blackboard/store.js';
import type { Alarm } from './alarms.js';
import type { Binding } from './binding.js';
import type { Engine } from './engine.js';
import type { Listener } from './events.js';
import type { Due } from './guards/invalidate.js';
import type { Cycle } from './livelock.js';
import { idOf } from './population.js';
import type { News } from './routes/news.js';
import type { Situation } from './routes/situation.js';
import type { Layout } from './tree/layout.js';
import type { Place, Site } from './tree/place.js';
import type { Turn } from './turns.js';

/** Facts about an agent that the hot paths check before they look any further. They follow the `StoreFlag`s. */
export const enum Flag {
  /** It is being settled, or waits in the engine's queue. */
  Queued = 1 << 3,
  HasMail = 1 << 4,
  /** Somebody listens to this agent in particular. */
  Heard = 1 << 5,
  /** It is served only at its turn (R5). */
  Periodic = 1 << 6,
  /** It has, or may need, alarms that poll guards or bring its turn. */
  Polls = 1 << 7,
  /** What it watches may have changed since those alarms were last put right. */
  Unswept = 1 << 8,
  HasNews = 1 << 9,
  /** Somebody may want its events during this visit. */
  Audible = 1 << 10,
  Metered = 1 << 11,
  Reloading = 1 << 12,
  /** It is on its way from one shared situation to another. */
  OnRoute = 1 << 13,
  /** It has something to do, although no cue has come. */
  Stirred = HasNews | HasMail | Reloading,
}

/** Something for an agent to do once the running hook or observer has returned (R3). */
export type Mail = () => void;

/** A move to another tree that waits for the removed nodes to stop. */
export interface PendingReload {
  readonly target: Layout;
  /** Whether a root that replaces the old one is to wait for `resume()`. */
  holdsRoot: boolean;
  /** Called each time the agent has settled. Returns whether it has given the agent more to do. */
  proceed(): boolean;
}

/** Is told how many ms of real time a node's hook or guard has taken. */
export type Meter = (place: Place, ms: number) => void;

/** What few agents need, kept apart so that the others stay small. */
class Extras {
  evaluation: Evaluation = 'events';
  mail: Mail[] | undefined = undefined;
  listeners: readonly Listener[] | undefined = undefined;
  /** Called once the root is done. */
  waiters: (() => void)[] | undefined = undefined;
  /** Why each node that is slow to stop or suspend is doing so. */
  causes: Map<Place, Cause> | undefined = undefined;
  /** What each failed node threw, until its `done` event carries it. */
  errors: Map<Place, unknown> | undefined = undefined;
  /** The guards that are read again each frame, and the alarm that does it. */
  polled: Set<Site> | undefined = undefined;
  poller: Alarm | undefined = undefined;
  /** The guards that are read again at a certain time. */
  rechecks: Map<Site, Alarm> | undefined = undefined;
  /** The subscriptions of stream guards. */
  streams: Map<Site, Subscription> | undefined = undefined;
  /** The keys that a guard read beyond those that fit its bits. */
  moreReads: Map<Site, Set<Key>> | undefined = undefined;
  /** For each key, by index, which of its many readers have read it lately, as bits. */
  lateReaders: (number[] | undefined)[] | undefined = undefined;
  turn: Turn | undefined = undefined;
  cycle: Cycle | undefined = undefined;
  meter: Meter | undefined = undefined;
  reload: PendingReload | undefined = undefined;
}

/**
 * An agent as data, in two parts. Its control state is all that the laws go by: which nodes are active, and what
 * they watch. Agents that are in the same situation share it. Its slots hold all that is its own: values, memory,
 * work and alarms.
 */
export abstract class AgentState extends Store {
  control: number[];
  /** The situation whose control state it shares, or set out from. Undefined while it has one to itself. */
  situation: Situation | undefined;
  /** What waits for it to react: news while it shares its control state, and otherwise guards. */
  news: News | News[] | undefined = undefined;
  due: Due | undefined = undefined;
  /** Its index among the world's agents. */
  seat = 0;
  /** How often its nodes have run a child again, and on which impulse (R7). */
  reruns = 0;
  rerunImpulse = 0;
  generator: RandomGenerator | undefined = undefined;
  extras: Extras | undefined = undefined;

  constructor(
    public binding: Binding,
    slots: unknown[],
    serial: number,
    /** Its id, or the number from which to make one. */
    public name: string | number,
    readonly self: unknown,
  ) {
    super(slots, serial, binding.layout.space);
    this.situation = binding.atlas.origin;
    this.control = this.situation.control;
  }

  abstract destroy(): void;

  get id(): string {
    return typeof this.name === 'string' ? this.name : (this.name = idOf(this.name));
  }

  get gate(): Engine {
    return this.binding.engine;
  }

  get label(): string {
    return `agent "${this.id}"`;
  }

  get keys(): readonly Key[] {
    return this.binding.layout.keys;
  }

  /** Its extras, made if need be. */
  get more(): Extras {
    return (this.extras ??= new Extras());
  }

  keyById(id: string): Key | undefined {
    return this.binding.layout.keyById(id);
  }

  /** Moves to another tree, with a control state in which nothing has started. */
  rebind(binding: Binding): void {
    this.binding.atlas.population--;
    binding.atlas.population++;
    this.binding = binding;
    this.enter(binding.atlas.origin);
  }

  /** Comes to rest in a situation. */
  enter(situation: Situation): void {
    this.flags &= ~Flag.OnRoute;
    this.situation = situation;
    this.control = situation.control;
  }

  /** A number of the control state. */
  int(index: number): number {
    return this.control[index]!;
  }

  word(place: Place): number {
    return this.control[place.word]!;
  }

  /** Clears some bits of a node's word, and then sets some. */
  update(place: Place, clear: number, set: number): void {
    const { control } = this;
    control[place.word] = (control[place.word]! & ~clear) | set;
  }

  reportError(error: unknown, where: string, place?: Place): void {
    this.gate.report(error, `${where} of ${this.label}`, this.id, place?.info.path);
  }
}
