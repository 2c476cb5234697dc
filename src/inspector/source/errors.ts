import type { Subscription } from 'rxjs';
import type { WorldAccess } from '../../internal.js';
import type { ErrorRow } from '../protocol.js';
import { MAX_ERRORS } from './session.js';
import { clip } from './show.js';

/** Keeps a world's latest errors for a view. */
export class ErrorLog {
  readonly rows: ErrorRow[] = [];
  private readonly subscription: Subscription;

  constructor(world: WorldAccess) {
    this.subscription = world.errors$.subscribe(({ message, agentId, path }) => {
      this.rows.push({ time: world.now, message: clip(message), agentId, path });
      if (this.rows.length > MAX_ERRORS) this.rows.shift();
    });
  }

  unsubscribe(): void {
    this.subscription.unsubscribe();
  }
}
