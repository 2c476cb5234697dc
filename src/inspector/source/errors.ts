import { Subscriber } from 'rxjs';
import type { WorldError } from '../../index.js';
import type { Engine } from '../../internal.js';
import type { ErrorRow } from '../protocol.js';
import { MAX_ERRORS } from './session.js';
import { clip } from './show.js';

/** Keeps a world's latest errors for a view. It is a class so that inspectors can tell each other from the game. */
export class ErrorLog extends Subscriber<WorldError> {
  readonly rows: ErrorRow[] = [];

  constructor(private readonly engine: Engine) {
    super();
    engine.errors.subscribe(this);
  }

  protected override _next(error: WorldError): void {
    const { message, agentId, path } = error;
    if (this.rows.push({ time: this.engine.now, message: clip(message), agentId, path }) > MAX_ERRORS)
      this.rows.shift();
    // The world logs an error only if nobody subscribes, and inspectors must not count.
    const { observers } = this.engine.errors;
    if (observers[0] === this && observers.every((other) => other instanceof ErrorLog)) console.error(error);
  }
}
