import type { Key, Keyspace } from '../../blackboard/keys.js';
import { refuse, suggestion } from '../../support/checks.js';
import { Tracker } from '../guards/tracker.js';
import type { Place, Site } from './place.js';

/** Where a control state says whether any node has been slow to stop after its result was decided (L7). */
export const LINGERED = 0;

/** What a `Tree` is at run time: its nodes, guards and keys, and the slots that an agent needs for them. */
export class Layout {
  /** Parents first. */
  readonly places: Place[] = [];
  readonly sites: Site[] = [];
  /** Private and hidden ones too. */
  readonly keys: Key[] = [];
  /** The keys of which each agent needs its own copy of the default. */
  readonly copiedKeys: Key[] = [];
  /** The slots of a new agent. */
  readonly template: unknown[] = [];
  /** How many numbers a control state has. A new agent's are all 0. */
  controlSize = LINGERED + 1;
  readonly tracker = new Tracker();
  /** The keys that can be named from outside the tree. */
  space!: Keyspace;
  private byPath: Map<string, Place> | undefined;

  private byId: Map<string, Key> | undefined;

  constructor(readonly name: string) {}

  get root(): Place {
    return this.places[0]!;
  }

  keyById(id: string): Key | undefined {
    this.byId ??= new Map(this.keys.map((key) => [key.id, key]));
    return this.byId.get(id);
  }

  /** The node at a path, if there is one. */
  at(path: string): Place | undefined {
    this.byPath ??= new Map(this.places.map((place) => [place.info.path, place]));
    return this.byPath.get(path);
  }

  /** The node with a path or a unique name. */
  find(nameOrPath: string): Place {
    const atPath = this.at(nameOrPath);
    if (atPath) return atPath;
    const byName = this.places.filter((place) => place.kind.name === nameOrPath);
    const named = byName.length > 0 ? byName : this.places.filter((place) => place.info.name === nameOrPath);
    if (named.length === 1) return named[0]!;
    const subject = `Tree "${this.name}" has`;
    if (named.length > 1) {
      const paths = named.slice(0, 5).map((place) => `"${place.info.path}"`);
      throw new Error(
        `${subject} ${named.length} nodes named "${nameOrPath}". Use a path: ${paths.join(', ')}.`,
      );
    }
    const known = this.places.flatMap(({ info }) => [info.name, info.path]);
    throw new Error(`${subject} no node "${nameOrPath}".${suggestion(nameOrPath, known)}`);
  }
}

/** Refuses anything but a tree. */
export function checkTree(subject: string, tree: unknown): Layout {
  return tree instanceof Layout ? tree : refuse(subject, 'a tree, as defineTree(defaults, root) makes', tree);
}
