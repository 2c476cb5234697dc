import { Client, type Room } from '@colyseus/sdk';
import { positionAt, ZONE_SIZE, type Path, type PlayerMessage, type Point } from '../src/game/index.js';

const STEP_MS = 100;
const STEPS_PER_QUESTION = 10;
const METRES_PER_MS = 0.005;

/** What all the players have seen. */
export class Tally {
  /** From sending a question to hearing the NPC take it or turn it down, in ms. */
  readonly reactions: number[] = [];
  /** Questions to an NPC that had just walked out of view. No NPC reacts to those. */
  outOfReach = 0;
  asked = 0;
  messages = 0;
  disconnected = 0;
}

/** A real client that walks all the time, and asks an NPC in view something each second, answered or not. */
export class Player {
  #inView = new Set<string>();
  #askedAt = new Map<number, number>();
  #path = stroll({ x: ZONE_SIZE / 2, y: ZONE_SIZE / 2 });
  #steps = Math.floor(Math.random() * STEPS_PER_QUESTION);
  #timer: NodeJS.Timeout;
  /** Set while the player's doings count. */
  tally?: Tally;

  static async join(url: string, zone: string): Promise<Player> {
    return new Player(await new Client(url).join('zone', { zone }));
  }

  private constructor(private readonly room: Room) {
    room.reconnection.enabled = false;
    room.onMessage('events', (batch: PlayerMessage[]) => batch.forEach((message) => this.#hear(message)));
    room.onLeave(() => this.tally && this.tally.disconnected++);
    this.#timer = setInterval(() => this.#step(), STEP_MS);
  }

  /** Stops walking and asking, but goes on listening. */
  rest(): void {
    clearInterval(this.#timer);
  }

  #step(): void {
    const now = performance.now();
    if (now >= this.#path.end) this.#path = stroll(this.#path.to);
    this.room.send('move', positionAt(this.#path, now));
    const requestId = ++this.#steps;
    if (requestId % STEPS_PER_QUESTION !== 0 || this.#inView.size === 0 || !this.tally) return;
    const npcId = [...this.#inView][Math.floor(Math.random() * this.#inView.size)];
    this.tally.asked++;
    this.#askedAt.set(requestId, performance.now());
    this.room.send('request', { npcId, requestId, topic: 'news' });
  }

  #hear(message: PlayerMessage): void {
    if (message.type === 'enter') this.#inView.add(message.npc.id);
    if (message.type === 'leave') this.#inView.delete(message.npcId);
    if (!this.tally) return;
    this.tally.messages++;
    if (message.type !== 'queued' && message.type !== 'refused') return;
    const askedAt = this.#askedAt.get(message.requestId);
    if (askedAt === undefined) return;
    this.#askedAt.delete(message.requestId);
    if (message.type === 'refused' && message.reason === 'out of reach') this.tally.outOfReach++;
    else this.tally.reactions.push(performance.now() - askedAt);
  }
}

function stroll(from: Point): Path {
  const to = { x: Math.random() * ZONE_SIZE, y: Math.random() * ZONE_SIZE };
  const start = performance.now();
  return { from, to, start, end: start + Math.hypot(to.x - from.x, to.y - from.y) / METRES_PER_MS };
}
