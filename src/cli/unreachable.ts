import type { Place } from '../internal.js';
import { endingsOf, givesWay, SELECTORS, SEQUENCES } from './endings.js';
import type { Endings } from './endings.js';

/** The first of some siblings that can never run. */
interface Unreachable {
  readonly place: Place;
  readonly message: string;
}

/** Whether a node of some kind might go on from one child to the next. */
function goesOn(kind: string, child: Endings): boolean {
  return SEQUENCES.includes(kind) ? child.succeeds : !SELECTORS.includes(kind) || givesWay(child);
}

const titleOf = ({ kind: { name, kind } }: Place) => (name === undefined ? `the ${kind}` : `"${name}"`);

function explain(place: Place, blocker: Place, { succeeds, fails }: Endings): string {
  const others = place.parent!.children.length - place.ordinal - 1;
  const subject = `${titleOf(place)}${others > 0 ? ` and the ${others} after it` : ''}`;
  const verb = succeeds ? 'fails' : fails ? 'succeeds' : 'ends';
  return `Nothing can reach ${subject}, because ${titleOf(blocker)} before it never ${verb}.`;
}

/** The branches that can never run, in the order of the tree. Those inside them are not listed again. */
export function findUnreachable(places: readonly Place[]): Unreachable[] {
  const endings = endingsOf(places);
  const found: Unreachable[] = [];
  const visit = ({ kind, children }: Place): void => {
    for (const child of children) {
      visit(child);
      const next = children[child.ordinal + 1];
      const ending = endings[child.index]!;
      if (!next || goesOn(kind.kind, ending)) continue;
      found.push({ place: next, message: explain(next, child, ending) });
      return;
    }
  };
  visit(places[0]!);
  return found;
}
