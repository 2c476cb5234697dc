import { distance } from 'fastest-levenshtein';
import { suggestion } from '../../internal.js';
import type { Build } from '../loading/build.js';
import type { RootBoard } from './board.js';

/** Comparing every doubtful key with every other would cost more than the load. */
const MAX_COMPARISONS = 100_000;

/** The known name of which `name` looks like a slip of the fingers, if any. */
export function slipOf(name: string, known: Iterable<string>): string | undefined {
  const reach = name.length > 8 ? 2 : name.length > 3 ? 1 : 0;
  for (const other of known) {
    const isNear = Math.abs(other.length - name.length) <= reach && other.length < 100;
    if (isNear && distance(name.toLowerCase(), other.toLowerCase()) <= reach) return other;
  }
  return undefined;
}

/** Warns of keys that are only read, and nearly have the name of one that has a value. The host may yet write them. */
export function checkKeys({ added }: RootBoard, build: Build): void {
  const known = [...build.defaults.keys()].filter((name) => added.get(name)?.mayBeWritten ?? true);
  known.push(...Object.keys(build.options.enums ?? {}));
  const doubtful = [...added].filter(([, use]) => !use.mayBeWritten);
  for (const [name, { at }] of doubtful.slice(0, MAX_COMPARISONS / known.length)) {
    const meant = slipOf(name, known);
    if (meant)
      build.warn(
        at,
        `Key "${name}" has no default, and the file never writes it.${suggestion(name, [meant])}`,
      );
  }
}
