import type { Cause } from '../api/events.js';
import type { Failure } from '../support/values.js';

/** A node that a hook runs, as the script that holds it sees it. See world/mounted-agent.ts. */
export interface Mount {
  /** Whether it is done, or was stopped before it had begun. */
  readonly closed: boolean;
  /** Whether it is that, or is suspended. */
  readonly isStill: boolean;
  /** As soon as that is decided, which may be long before it is done (L7). */
  readonly result: 'success' | Failure | undefined;
  /** Called after each of its visits, but for those that `command` makes. */
  onVisit: (() => void) | undefined;
  /** Has it act now. The agent around it must be in the middle of a visit or a hook. */
  command(what: 'start' | 'stop' | 'suspend' | 'resume' | 'abort', cause?: Cause): void;
}
