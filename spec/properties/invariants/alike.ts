import { printTurns } from '../print.js';
import type { Entry, Turn } from '../trace.js';

/** Throws at the first turn in which two named traces differ in the entries that `keep` picks. */
export function assertAlike(traces: Record<string, Turn[]>, keep: (entry: Entry) => boolean): void {
  const [first = [], second = []] = Object.values(traces).map((turns) =>
    turns.map(({ entries, after }) => JSON.stringify([entries.filter(keep), after.root, after.values])),
  );
  const longer = first.length > second.length ? first : second;
  const index = longer.findIndex((_, i) => first[i] !== second[i]);
  if (index < 0 || Object.values(traces).every((turns) => turns[index]?.after.wasLivelocked)) return;
  const printed = Object.entries(traces).map(
    ([name, turns]) => `With ${name}:\n${printTurns(turns.slice(0, index + 1))}`,
  );
  throw new Error(['Broken: both runs decide alike', ...printed].join('\n\n'));
}
