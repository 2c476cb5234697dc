import { createWorld, type AnyBlackboard, type World } from 'rx-behavior-tree';
import { restore, restoreAgent, snapshot, snapshotAgent } from 'rx-behavior-tree/persistence';
import { Subject, type Observable } from 'rxjs';
import { FAR_PERIOD, leaveAlone } from './attention.js';
import { read, SavedZone, Traveller } from './formats.js';
import type { Point } from './geometry.js';
import { HeldReplies } from './held-replies.js';
import { idOf, selfOf, type Keys, type Npc, type Surroundings } from './npc.js';
import { Players } from './players.js';
import type { Delivery, Departure, Question } from './protocol.js';
import { hourAt, planAt, SHIFTS, townClock } from './schedule.js';
import { acrossBorder, homeOf, seatOf, workplaceOf } from './town.js';
import { villager } from './tree/villager.js';

/** How a zone is set up. */
export interface ZoneOptions {
  /** How many residents a new zone has. A restored one keeps its own. */
  npcs: number;
  neighbours: string[];
  clock?: 'manual';
  /** Decides a new zone's random numbers. */
  seed?: number;
  /** The chance, after each act, that a resident sets off for a neighbour. Default: 0.0001. */
  wanderlust?: number;
}

const trees = [villager];
const PLACES = { work: workplaceOf, pub: seatOf, sleep: homeOf };
/** Fewer wake-ups save much CPU. Timers fire up to this late; players are still reacted to at once. */
const TIMER_RESOLUTION = 250;
const clockOf = ({ clock }: ZoneOptions) => ({ clock, timerResolution: TIMER_RESOLUTION });

/** One world of NPCs, and the players among them. */
export class Zone {
  // Set by `open`, since a restored world needs its NPCs' surroundings before it exists.
  world!: World;
  private players!: Players;
  private townClock!: AnyBlackboard;
  private readonly surroundings: Surroundings;
  private readonly departures = new Subject<Departure>();

  private constructor(
    readonly id: string,
    { neighbours, wanderlust = 0.0001 }: ZoneOptions,
  ) {
    this.surroundings = {
      zoneId: id,
      neighbours,
      wanderlust,
      show: (npcId) => this.players.show(npcId),
      tell: (playerId, message) => this.players.tell(playerId, message),
      handOver: (npcId, to) => this.send(npcId, to),
    };
  }

  /** A new zone, with each resident where its schedule has it. */
  static create(id: string, options: ZoneOptions): Zone {
    const zone = new Zone(id, options);
    zone.open(createWorld({ ...clockOf(options), seed: options.seed }), new HeldReplies([]));
    for (let resident = 0; resident < options.npcs; resident++) zone.settle(resident);
    return zone;
  }

  /** Goes on from what `save` returned, with no players. Throws with the cause if that cannot be read. */
  static restore(id: string, data: unknown, options: ZoneOptions): Zone {
    const saved = read(`the save of zone "${id}"`, SavedZone, data);
    if (saved.zoneId !== id) throw new Error(`The save of zone "${id}" is that of "${saved.zoneId}".`);
    const zone = new Zone(id, options);
    restore(saved.world, {
      ...clockOf(options),
      trees,
      self: (npcId) => selfOf(npcId, zone.surroundings),
      prepare(world) {
        zone.open(world, new HeldReplies(saved.replies));
        for (const npc of world.agents.values()) if (npc.evaluation === 'events') leaveAlone(npc);
      },
    });
    return zone;
  }

  /** NPCs that have just left this world. It emits while the world is settled, so a subscriber may `save`. */
  get departures$(): Observable<Departure> {
    return this.departures;
  }

  /** What each player should be sent. Subscribe before the first `join`. */
  get messages$(): Observable<Delivery> {
    return this.players.messages$;
  }

  /** The whole zone as JSON data. */
  save(): unknown {
    const replies = this.players.held.current(this.world.now);
    return { version: 1, zoneId: this.id, world: snapshot(this.world), replies };
  }

  /** Sends an NPC to another zone as it is, with no walk. False if it is not here, or still owes a reply. */
  send(npcId: string, to: string): boolean {
    const npc: Npc | undefined = this.world.agents.get(npcId);
    if (!npc || npc.blackboard.get('questions').length > 0) return false;
    const traveller = { version: 1, npcId, leftAt: this.world.now, agent: snapshotAgent(npc) };
    this.world.batch(() => {
      this.players.hide(npc);
      npc.destroy();
    });
    this.departures.next({ to, npcId, traveller });
    return true;
  }

  /** Takes in a traveller. Throws if the data cannot be read, or that NPC is already here. */
  admit(traveller: unknown): void {
    const { npcId, leftAt, agent } = read('a traveller', Traveller, traveller);
    const { world } = this;
    world.batch(() => {
      const self = selfOf(npcId, this.surroundings);
      const npc = restoreAgent<Keys>(world, agent, { trees, id: npcId, self, shared: [this.townClock] });
      const { blackboard } = npc;
      const { setOffAt, boundFor, x, y } = blackboard.values;
      // The library moves timers to this zone's clock, but cannot know that this key is a time.
      if (setOffAt !== null) blackboard.set('setOffAt', setOffAt + world.now - leftAt);
      if (boundFor === this.id) blackboard.patch({ boundFor: '', ...acrossBorder({ x, y }) });
      leaveAlone(npc);
      this.players.show(npcId);
    });
  }

  /** Throws if that player is here already. */
  join(playerId: string, at: Point): void {
    this.players.join(playerId, at);
  }

  /** The player is now at that point, or at the nearest within the zone. */
  move(playerId: string, to: Point): void {
    this.players.move(playerId, to);
  }

  /** Puts a question to an NPC that the player sees. */
  request(playerId: string, question: Question): void {
    this.players.request(playerId, question);
  }

  /** Replies that are still owed are held for the player's return. */
  leave(playerId: string): void {
    this.players.leave(playerId);
  }

  close(): void {
    this.players.close();
    this.departures.complete();
    this.world.destroy();
  }

  private open(world: World, held: HeldReplies): void {
    this.world = world;
    this.players = new Players(world, held);
    this.townClock = townClock(world);
  }

  private settle(resident: number): void {
    const id = idOf(this.id, resident);
    const shift = SHIFTS[resident % SHIFTS.length]!;
    this.world.spawn(villager, {
      id,
      self: selfOf(id, this.surroundings),
      blackboard: { shift, ...PLACES[planAt(hourAt(this.world.now) + shift)](resident) },
      shared: [this.townClock],
      evaluation: FAR_PERIOD,
    });
  }
}
