import type { Build } from '../loading/build.js';
import type { Json } from '../loading/json-reader.js';
import { MAX_NODES } from '../loading/limits.js';
import type { Spot } from '../loading/source.js';
import { isSlipFor, nearest, unknownKey } from '../loading/spelling.js';

/** How many pairs of names are compared in search of slips. Only generated files have more. */
const MAX_COMPARISONS = 250_000;
/** How often keys may be handed outwards, from subtrees and scopes. */
const MAX_USES = 10 * MAX_NODES;

/** A place where a key is named: `offset` counts within the string `json`. */
interface Use {
  readonly json: Json;
  readonly offset: number;
  readonly isList: boolean;
  /** Every such place, if an editor has asked. */
  readonly all?: Set<Use>;
}

/** The keys that a part of a tree needs from outside. */
export type Uses = Map<string, Use>;

/** The point in the file of a character in a string, whose escapes take more room than they stand for. */
export function spotWithin({ source, offset: quote }: Json, index: number): Spot {
  let offset = quote + 1;
  for (let passed = 0; passed < index; passed++)
    offset += source.text[offset] !== '\\' ? 1 : source.text[offset + 1] === 'u' ? 6 : 2;
  return { source, offset };
}

/** Follows the keys that a file names out through its scopes and subtrees, to the root blackboard. */
export class Keys {
  uses: Uses = new Map();
  private count = 0;

  constructor(
    private readonly build: Build,
    private readonly keepsAll: boolean,
  ) {}

  use(name: string, json: Json, offset = 0, isList = false): void {
    this.add(name, { json, offset, isList });
  }

  /** Calls `read`, and returns the keys that it used, which count only once they are passed on. */
  apart<T>(read: () => T): [T, Uses] {
    const outer = this.uses;
    const inner = (this.uses = new Map());
    const result = read();
    this.uses = outer;
    return [result, inner];
  }

  passOn(uses: Uses, at: Spot): void {
    if ((this.count += uses.size) > MAX_USES)
      this.build.fatal(at, `The tree expands to more than ${MAX_USES.toLocaleString('en')} uses of keys.`);
    for (const [name, use] of uses) this.add(name, use);
  }

  private add(name: string, use: Use): void {
    const earlier = this.uses.get(name);
    const all = earlier?.all ?? (this.keepsAll ? new Set<Use>() : undefined);
    if (all) for (const each of use.all ?? [use]) all.add(each);
    if (!earlier || (use.isList && !earlier.isList)) this.uses.set(name, { ...use, all });
  }

  /** Adds the keys that have no default. A file that declares its keys must declare them all. */
  settle(isDeclared: boolean): void {
    const { build } = this;
    const known = [...build.defaults.keys()];
    const unknown = [...this.uses].filter(([name]) => !build.defaults.has(name));
    const candidates = known.length * unknown.length <= MAX_COMPARISONS ? known : [];
    for (const [name, { json, offset, isList }] of unknown) {
      if (isDeclared || candidates.some((meant) => isSlipFor(name, meant))) {
        build.error(spotWithin(json, offset), unknownKey(name, nearest(name, known)));
      } else build.useKey(name, isList ? [] : undefined);
    }
  }
}
