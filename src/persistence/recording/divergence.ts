/** A replay has done something other than what was recorded. */
export class Divergence extends Error {
  override readonly name = 'Divergence';

  constructor(
    readonly time: number,
    readonly agentId: string,
    /** The node concerned, if there is one. */
    readonly path: string | undefined,
    readonly recorded: string,
    readonly replayed: string,
    hasOlderLaws = false,
  ) {
    super(
      `The replay diverges at ${time} ms, in agent "${agentId}". Recorded: ${recorded}. Replayed: ${replayed}.` +
        (hasOlderLaws
          ? ' The recording is older than a law that has changed since, which may be why: see CHANGELOG.md.'
          : ''),
    );
  }
}
