import type { Build } from '../loading/build.js';
import { isSlipFor, nearest, unknownKey } from '../loading/spelling.js';
import type { KeyUses } from './board.js';

/** How many pairs of keys are compared in search of slips. Only generated files have more. */
const MAX_COMPARISONS = 100_000;

/** " Did you mean ...?" if `name` looks like one of the known names mistyped, and otherwise nothing. */
export function slipHint(name: string, known: Iterable<string>): string {
  return nearest(
    name,
    [...known].filter((meant) => isSlipFor(name, meant)),
  );
}

/** Refuses a key that nearly has a name that the host gave, and warns of one that nearly has a name that the file writes. */
export function checkKeys(uses: KeyUses, hostNames: readonly string[], build: Build): void {
  const written = [...uses].filter(([, use]) => use.mayBeWritten).map(([name]) => name);
  for (const [name, { at }] of uses.size * hostNames.length > MAX_COMPARISONS ? [] : uses) {
    const hint = slipHint(name, hostNames);
    if (hint) build.error(at, unknownKey(name, hint));
  }
  for (const [name, { at, mayBeWritten }] of uses.size * written.length > MAX_COMPARISONS ? [] : uses) {
    const hint = !mayBeWritten && slipHint(name, written);
    if (hint) build.warn(at, `Nothing in the file writes key "${name}".${hint}`);
  }
}
