/** Facts about an agent that the hot paths check before they look any further. They follow the `StoreFlag`s. */
export const enum AgentFlag {
  /** It is being settled, or waits in the engine's queue. */
  Queued = 1 << 3,
  HasCommands = 1 << 4,
  /** The agent may have listeners during this visit. Without this flag, no event or cause is created. */
  Observed = 1 << 5,
  /** It is served only at its turn (R5). */
  Periodic = 1 << 6,
  /** It has, or may need, timers that poll guards or bring its turn. */
  Polls = 1 << 7,
  /** Some guard's reading is not in its home. */
  HasOverflow = 1 << 8,
  /** Some node has been slow to stop after its result was decided (L7). */
  HadSlowStop = 1 << 9,
  Metered = 1 << 10,
  Reloading = 1 << 11,
  /** It has restarted nodes so often that each restart is logged (R7). */
  LogsRestarts = 1 << 12,
  /** An async hook has written during this visit. */
  AsyncWrite = 1 << 13,
  /** Its polled guards are to be read again before any node starts (R2). */
  StalePolls = 1 << 14,
  /** A slow stop has ended during this visit. */
  EndedSlowStop = 1 << 15,
  /** It has run out of restarts in this frame or the last (R7). */
  Throttled = 1 << 16,
  /** It has no restarts left, so its nodes wait to start. */
  OutOfRestarts = 1 << 17,
  /** A Promise or an Observable has ended since a loop last went round (T3). */
  Awaited = 1 << 18,
  /** Events have come in a burst, and wait for the next round of a loop (T3). */
  HasBacklog = 1 << 19,
  /** Its root has been done during this visit. */
  HasEnded = 1 << 20,
  /** It was given no id, and so leaves the world's list when it has finished. */
  Unnamed = 1 << 21,
  Unlisted = 1 << 22,
  /** `destroy` has been called, so its id is free. */
  Destroying = 1 << 23,
  /** This visit is for the result of its own work, which is no input from outside (R7). */
  OwnResult = 1 << 24,
  /** It runs a node for a hook of another agent. To users it is part of that agent. */
  Mounted = 1 << 25,
  /** It has had a `timeScale` of its own. */
  Scaled = 1 << 26,
  Frozen = 1 << 27,
  /** Its tree has nodes with `onSettled`. */
  HasClaims = 1 << 28,
  /** One of its nodes has had a script. */
  HasScripts = 1 << 29,
}
