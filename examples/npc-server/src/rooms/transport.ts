import { WebSocketTransport } from '@colyseus/ws-transport';
import type { Server } from 'node:http';
import { Subject } from 'rxjs';
import { GuardedSocket } from './guarded-socket.js';
import { LIMITS, type Offence } from './limits.js';

/** Colyseus's WebSocket transport, with every socket held to `LIMITS`. */
export class GuardedTransport extends WebSocketTransport {
  /** Emits the reason each time a client is dropped. */
  readonly dropped$ = new Subject<Offence>();

  constructor(server: Server) {
    super({
      server,
      WebSocket: GuardedSocket,
      // The socket answers the pings that it allows. ws would cut off a flood first, and say nothing.
      autoPong: false,
      maxPayload: LIMITS.messageBytes,
      // Only a room's address: Colyseus throws on a target that is no path.
      verifyClient: ({ req }, answer) => answer(/^\/[\w-]+\/[\w-]+\?/.test(req.url ?? ''), 404),
    });
    this.wss.on('connection', (socket) => socket.on('dropped', (why: Offence) => this.dropped$.next(why)));
  }

  /** How many sockets are open. */
  get connections(): number {
    return this.wss.clients.size;
  }
}
