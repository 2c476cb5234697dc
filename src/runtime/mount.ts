import type { Cause } from '../api/events.js';
import type { Failure } from '../support/values.js';

/** What a script needs of the node that it has mounted. See world/mounted-agent.ts. */
export interface Mount {
  /** Whether it is done, or was stopped before it had begun. */
  readonly closed: boolean;
  /** Whether it is closed or suspended. */
  readonly isDoneOrSuspended: boolean;
  /** Its result, set as soon as it is decided, which may be long before the node is done (L7). */
  readonly result: 'success' | Failure | undefined;
  /** Is told after each of its visits, but for those that `command` makes. */
  script: { onMountVisited(mount: Mount): void } | undefined;
  /** Has it act now. The agent around it must be in the middle of a visit or a hook. */
  command(what: 'start' | 'stop' | 'suspend' | 'resume' | 'abort', cause?: Cause): void;
  /** It is closed, and its script has no more use for it. */
  release(): void;
}
