import type { Values } from '../../internal.js';
import type { Build } from '../loading/build.js';
import type { Spot } from '../loading/source.js';

/** How the file uses a key of the root blackboard. */
export interface KeyUse {
  readonly at: Spot;
  mayBeWritten: boolean;
}

/** The blackboard that one tree's nodes see. */
export interface Board {
  /** Declares a key as the file writes it, and returns the name by which nodes reach it. */
  use(name: string, at: Spot, mayWrite: boolean): string;
}

/** The main tree's keys, which are the agent's. */
export class RootBoard implements Board {
  /** The keys that the host has not declared. */
  readonly added = new Map<string, KeyUse>();

  constructor(private readonly build: Build) {}

  use(written: string, at: Spot, mayWrite: boolean): string {
    const name = written.replace(/^@+/, '');
    if (!this.build.defaults.has(name)) this.added.set(name, { at, mayBeWritten: false });
    this.build.useKey(name);
    const use = this.added.get(name);
    if (use && mayWrite) use.mayBeWritten = true;
    return name;
  }
}

/** The keys of one call of a subtree. It becomes a `scope`. */
export class SubtreeBoard implements Board {
  private readonly own = new Map<string, unknown>();
  private readonly aliases = new Map<string, string>();

  constructor(
    private readonly parent: Board,
    private readonly sharesKey: (name: string) => boolean,
  ) {}

  /** The options of `scope`. */
  get keys(): { own: Values; map: Record<string, string>; keep: true } {
    return { own: Object.fromEntries(this.own), map: Object.fromEntries(this.aliases), keep: true };
  }

  /** Makes `name` stand for a key of the calling tree. */
  alias(name: string, outer: string, at: Spot): void {
    this.aliases.set(name, this.parent.use(outer, at, true));
  }

  /** Gives the subtree a key of its own. */
  hold(name: string, initial: unknown): void {
    this.own.set(name, initial);
  }

  use(name: string, at: Spot, mayWrite: boolean): string {
    if (this.own.has(name) || this.aliases.has(name)) return name;
    if (name.startsWith('@')) this.alias(name, name, at);
    else if (this.sharesKey(name)) this.parent.use(name, at, mayWrite);
    else this.hold(name, undefined);
    return name;
  }
}
