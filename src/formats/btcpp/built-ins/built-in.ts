import type { Part } from '../nodes/status.js';
import type { Usage } from '../usage.js';

/** A node that files may use without the host's help. */
export interface BuiltIn {
  /** The fewest and the most children. */
  readonly children: readonly [number, number];
  readonly ports: readonly string[];
  readonly make: (use: Usage, children: readonly Part[]) => Part;
  /** It foretells its children's statuses from their guards, again and again. */
  readonly watches?: boolean;
  /** It runs a child again while others go on, and the child can tell that from a first run. */
  readonly reruns?: boolean;
}

/** Built-in nodes by name. */
export type BuiltIns = Readonly<Record<string, BuiltIn>>;

/** A built-in node with no children. */
export const leaf = (ports: readonly string[], make: (use: Usage) => Part): BuiltIn => ({
  children: [0, 0],
  ports,
  make,
});

/** A built-in node with one child. */
export function decorator(ports: readonly string[], make: (use: Usage, child: Part) => Part): BuiltIn {
  return { children: [1, 1], ports, make: (use, children) => make(use, children[0]!) };
}

/** A built-in node with several children. */
export function control(ports: readonly string[], make: BuiltIn['make'], min = 1, max = Infinity): BuiltIn {
  return { children: [min, max], ports, make };
}

/** The same node, marked as one that watches its children. */
export const watching = (builtIn: BuiltIn): BuiltIn => ({ ...builtIn, watches: true });
