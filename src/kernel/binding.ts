import type { Cause } from '../api/events.js';
import { CauseTable } from './causes.js';
import type { Engine } from './engine.js';
import { Atlas } from './routes/atlas.js';
import type { Layout } from './tree/layout.js';

/** One tree in one world: what its agents there have in common. */
export class Binding {
  readonly atlas: Atlas;
  readonly causeTable = new CauseTable();
  /** For each guard, the engine's epoch when it was last read. Within an epoch, nobody reads it twice. */
  readonly readAt: Float64Array;
  /** For each node, the stages that the world's listeners want, as bits; and the audience it was worked out for. */
  interest: Uint8Array | undefined = undefined;
  audience: unknown = undefined;
  /** For each node that is queued to start, why it does. */
  readonly startCauses: (Cause | undefined)[] = [];

  constructor(
    readonly engine: Engine,
    readonly layout: Layout,
  ) {
    this.atlas = new Atlas(layout.controlSize);
    this.readAt = new Float64Array(layout.sites.length);
  }
}
