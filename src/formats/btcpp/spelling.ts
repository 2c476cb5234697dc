import type { Build } from '../loading/build.js';
import { slipHint } from '../loading/spelling.js';
import type { KeyUses } from './board.js';

/** How many pairs of keys are compared in search of slips. Only generated files have more. */
const MAX_COMPARISONS = 100_000;

/** Warns of a key that nearly has a name that the host gave, or that nothing writes and nearly has the name of one that is. */
export function checkKeys(uses: KeyUses, hostNames: readonly string[], build: Build): void {
  const written = [...uses].filter(([, use]) => use.mayBeWritten).map(([name]) => name);
  if (uses.size * (hostNames.length + written.length) > MAX_COMPARISONS) return;
  for (const [name, { at, mayBeWritten }] of uses) {
    const declared = slipHint(name, hostNames);
    if (declared) build.warn(at, `The host declares no key "${name}".${declared}`);
    const hint = !declared && !mayBeWritten && slipHint(name, written);
    if (hint) build.warn(at, `Nothing in the file writes key "${name}".${hint}`);
  }
}
