import { ClientState, ErrorCode, Room, ServerError, type Client } from '@colyseus/core';
import type { Subscription } from 'rxjs';
import * as v from 'valibot';
import { ZONE_SIZE, type Delivery, type PlayerMessage } from '../game/index.js';
import type { HostedZone, ZoneRoomOptions } from '../hosting/index.js';
import type { GuardedSocket } from './guarded-socket.js';
import { LIMITS } from './limits.js';
import { Move, Request } from './messages.js';

const LONGEST_TIMER_MS = 2 ** 31 - 1;
const ENTRANCE = { x: ZONE_SIZE / 2, y: ZONE_SIZE / 2 };

// The transport makes every socket a GuardedSocket.
const socketOf = (client: Client) => client.ref as unknown as GuardedSocket;

/** One zone's players. It has no synchronised state and no tick: it passes on what the zone tells each player. */
export class ZoneRoom extends Room {
  override autoDispose = false;
  // The default wakes every room 20 times a second, and `null` 60 times, to tick its clock.
  override patchRate = LONGEST_TIMER_MS;

  #hosted!: HostedZone;
  #deliveries?: Subscription;
  #players = new Map<string, Client>();
  #unsent = new Map<string, PlayerMessage[]>();

  override async onCreate({ zone: id, host }: ZoneRoomOptions): Promise<void> {
    this.#hosted = await host.open(id);
    const { zone } = this.#hosted;
    this.#deliveries = zone.messages$.subscribe((delivery) => this.#post(delivery));
    this.#accept('move', Move, (player, to) => zone.move(player, to));
    this.#accept('request', Request, (player, question) => zone.request(player, question));
    this.onMessage('*', (client) => socketOf(client).drop('invalid', 'unknown message type'));
  }

  override onJoin(client: Client): void {
    // Not `maxClients`, which lets seats that are reserved and never taken lock everyone else out.
    if (this.#players.size >= LIMITS.playersPerZone) {
      throw new ServerError(ErrorCode.APPLICATION_ERROR, 'the zone is full');
    }
    this.#players.set(client.sessionId, client);
    this.#hosted.zone.join(client.sessionId, ENTRANCE);
    // Until the client acknowledges, Colyseus keeps its messages in a list that has no limit.
    setTimeout(() => {
      if (client.state === ClientState.JOINING) socketOf(client).drop('not reading');
    }, LIMITS.handshakeMs).unref();
  }

  override onLeave({ sessionId }: Client): void {
    if (this.#players.delete(sessionId)) this.#hosted.zone.leave(sessionId);
  }

  /** Also runs when the zone could not be opened. */
  override async onDispose(): Promise<void> {
    this.#deliveries?.unsubscribe();
    await this.#hosted?.close();
  }

  #accept<T>(type: string, schema: v.GenericSchema<T>, handle: (player: string, message: T) => void): void {
    this.onMessage(type, (client, message: unknown) => {
      const parsed = v.safeParse(schema, message, { abortEarly: true });
      if (!parsed.success) {
        // A close reason holds 123 bytes, and the field's name may be the client's own.
        const field = (v.getDotPath(parsed.issues[0]) ?? 'body').replace(/\W/g, '').slice(0, 40);
        return socketOf(client).drop('invalid', `invalid ${type}: ${field}`);
      }
      if (client.state === ClientState.JOINING) return socketOf(client).drop('invalid', 'not joined yet');
      try {
        handle(client.sessionId, parsed.output);
      } catch (error) {
        // The server's own fault, which the socket would otherwise blame on the client.
        console.error(`${this.#hosted.zone.id}: ${type} failed`, error);
      }
    });
  }

  /** Whatever one turn of the event loop has for a player goes out as one frame, with no wait. */
  #post({ playerId, message }: Delivery): void {
    if (this.#unsent.size === 0) queueMicrotask(() => this.#flush());
    const batch = this.#unsent.get(playerId);
    if (batch) batch.push(message);
    else this.#unsent.set(playerId, [message]);
  }

  #flush(): void {
    for (const [playerId, batch] of this.#unsent) this.#players.get(playerId)?.send('events', batch);
    this.#unsent.clear();
  }
}
