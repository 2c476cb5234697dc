import { distance } from 'fastest-levenshtein';
import { suggestion } from '../../internal.js';
import type { Ports } from './port.js';

/** No typing slip is looked for in a longer name. */
const LONGEST = 64;

/** Whether `name` looks like `meant` with a slip of the hand. `slot1` and `slot2` differ on purpose. */
export function isSlipFor(name: string, meant: string): boolean {
  if (name.length > LONGEST || Math.abs(name.length - meant.length) > 2) return false;
  const [a, b] = [name.toLowerCase(), meant.toLowerCase()];
  if (a === b) return true;
  const edits = distance(a, b);
  if (edits > 2 || Math.max(a.length, b.length) < 5) return false;
  const isSwap = [...a].sort().join('') === [...b].sort().join('');
  // So do `targetX` and `targetY`, `min_x` and `min_y`.
  const stem = (text: string) => text.replace(/\d+|[A-Z]$|_[a-z]$/g, '');
  return (edits === 1 || isSwap) && stem(name) !== stem(meant);
}

/** " Did you mean ...?" if `name` looks like one of the known names mistyped, and otherwise nothing. */
export function slipHint(name: string, known: Iterable<string>, isSlip = isSlipFor): string {
  return nearest(
    name,
    [...known].filter((meant) => isSlip(name, meant)),
  );
}

/** A looser test than `isSlipFor`, for a name that is known to be missing. */
export function resembles(name: string, meant: string): boolean {
  const length = Math.max(name.length, meant.length);
  if (length < 3 || length > LONGEST) return false;
  const [a, b] = [name.toLowerCase(), meant.toLowerCase()];
  return distance(a, b) <= length / 3 || [...a].sort().join('') === [...b].sort().join('');
}

/** Sees which ports a host's function asks for, so that one which the file has misspelt can be named. */
export function watchPorts(given: Ports): { ports: Ports; slips: () => [written: string, meant: string][] } {
  const asked = new Set<string>();
  const ports = new Proxy(given, {
    get(target, name) {
      if (typeof name === 'string') asked.add(name);
      return Reflect.get(target, name);
    },
  });
  const slips = () =>
    [...asked]
      .filter((meant) => !(meant in given))
      .flatMap((meant) =>
        Object.keys(given)
          .filter((written) => !asked.has(written) && isSlipFor(written, meant))
          .map((written): [string, string] => [written, meant]),
      );
  return { ports, slips };
}

/** " Did you mean ...?", in time that does not grow with the length of the names. */
export function nearest(name: string, known: Iterable<string>): string {
  const short = (text: string) => text.length <= LONGEST;
  if (!short(name)) return '';
  const names = [...known].filter(short);
  const inOtherCase = names.filter((other) => other.toLowerCase() === name.toLowerCase());
  return suggestion(name, inOtherCase.length > 0 ? inOtherCase : names);
}

/** The message for a key that the file uses and nothing declares. */
export function unknownKey(name: string, hint: string): string {
  return `Unknown key "${name}".${hint} If it is a new key, give it a default in "blackboard".`;
}
