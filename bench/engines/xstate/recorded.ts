import type { Log } from '../../scenarios/guard.js';

interface Args {
  context: { id: number };
}

/** The part of a state that tells the ledger of its entry and exit. */
export const recorded = (ledger: Log, branch: number) => ({
  entry: ({ context }: Args) => ledger.start(context.id, branch),
  exit: ({ context }: Args) => ledger.stop(context.id, branch),
});
