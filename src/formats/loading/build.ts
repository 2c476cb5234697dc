import { action } from '../../index.js';
import type { AnyNode, Node } from '../../index.js';
import { checkNode, CompiledTree, messageOf } from '../../internal.js';
import type { Values } from '../../internal.js';
import { MAX_MESSAGE, MAX_PROBLEMS, MAX_SIZE } from './limits.js';
import type { LoadOptions, Supply } from './options.js';
import type { Ports } from './port.js';
import { TreeFileError } from './problems.js';
import type { Problem } from './problems.js';
import { SourceFile } from './source.js';
import type { Spot } from './source.js';
import { nearest, watchPorts } from './spelling.js';

/** A node of a tree whose keys come from a file. */
export type FileNode = Node<Values>;

/** Something that a file names and its host must supply. */
export interface Need {
  readonly name: string;
  /** A `'method'` is looked up on the agent's `self` if `nodes` does not have it. */
  readonly kind: 'leaf' | 'parent' | 'subtree' | 'method' | 'function';
  /** The file uses it as a condition. */
  readonly isCondition?: boolean;
  /** The file uses it as a callback, which takes no time. */
  readonly isCallback?: boolean;
  readonly ports: readonly string[];
}

/** Makes a stand-in for what the host has not supplied. */
export interface Stub {
  (need: Need, ports: Ports, children: readonly FileNode[]): FileNode;
  /** Answers the calls of a function. Default: they give `true`. */
  readonly answer?: (name: string) => unknown;
}

/** What a format makes of a file. A palette, a project file or a library of subtrees has no tree. */
export type Translation =
  | { readonly kind: 'tree'; readonly name: string; readonly root: FileNode }
  | { readonly kind: 'palette' | 'project' | 'library' };

/** Turns a file of one format into nodes. It tells `build` of what is wrong, and goes on as far as it can. */
export type Translator = (source: SourceFile, build: Build) => Translation;

/** What all formats share while they translate one file: its problems, keys, needs and includes. */
export class Build {
  readonly errors: Problem[] = [];
  readonly warnings: Problem[] = [];
  /** The root blackboard's defaults. */
  readonly defaults: Map<string, unknown>;
  /** Stands where a node could not be made. */
  readonly broken: FileNode = action({ name: 'broken' });
  readonly needs = new Map<string, { need: Need; ports: Set<string> }>();
  private readonly said = new Set<string>();
  /** Where nodes were made. Only tools ask, so it is filled only when there is a `stub`. */
  private readonly spots = new Map<AnyNode, Spot>();
  private size = 0;

  constructor(
    readonly options: LoadOptions,
    /** Without it, a name that the host has not supplied is an error. */
    readonly stub: Stub | undefined,
  ) {
    this.defaults = new Map(Object.entries(options.blackboard ?? {}));
  }

  /** Notes an error. Returns a node to go on with. */
  error(at: Spot, message: string): FileNode {
    this.note(this.errors, at, message);
    if (this.errors.length >= MAX_PROBLEMS) throw new TreeFileError(this.errors);
    return this.broken;
  }

  /** Notes an error after which there is no going on. */
  fatal(at: Spot, message: string): never {
    this.note(this.errors, at, message);
    throw new TreeFileError(this.errors);
  }

  warn(at: Spot, message: string): void {
    if (this.warnings.length < MAX_PROBLEMS) this.note(this.warnings, at, message);
  }

  /** Makes a node, and turns what its constructor throws into an error at that spot. */
  attempt(at: Spot, make: () => FileNode): FileNode {
    try {
      return this.mark(at, make());
    } catch (error) {
      if (error instanceof TreeFileError) throw error;
      return error instanceof RangeError ? this.fatal(at, error.message) : this.error(at, messageOf(error));
    }
  }

  /** Adds a key to the root blackboard, unless it has it. */
  useKey(name: string, initial?: unknown): void {
    if (!this.defaults.has(name)) this.defaults.set(name, initial);
  }

  /** What the host has supplied under a name, if anything. */
  supplyOf(name: string): Supply | undefined {
    const { nodes = {} } = this.options;
    return Object.hasOwn(nodes, name) ? nodes[name] : undefined;
  }

  /** The host's node for a name, or a stub. `builtIns` are the other names that a misspelt one may have been meant for. */
  supplied(
    at: Spot,
    need: Need,
    ports: Ports,
    children: readonly FileNode[],
    builtIns: Iterable<string>,
  ): FileNode {
    const supply = this.supplyOf(need.name);
    if (typeof supply === 'function') {
      const watched = watchPorts(ports);
      return this.attempt(at, () => {
        try {
          return checkNode(`What nodes.${need.name} returns`, supply(watched.ports, children));
        } finally {
          for (const [written, meant] of watched.slips())
            this.error(at, `"${need.name}" has no port "${written}". Did you mean "${meant}"?`);
        }
      });
    }
    if (supply !== undefined) {
      if (children.length > 0)
        return this.error(
          at,
          `"${need.name}" has children, so nodes.${need.name} must be a function that takes them.`,
        );
      return this.attempt(at, () =>
        supply instanceof CompiledTree ? this.adopt(supply) : checkNode(`nodes.${need.name}`, supply),
      );
    }
    this.need(need);
    if (this.stub) return this.mark(at, this.stub(need, ports, children));
    const known = [...Object.keys(this.options.nodes ?? {}), ...builtIns];
    return this.error(at, `Unknown node "${need.name}". Supply it in "nodes".${nearest(need.name, known)}`);
  }

  /** The root of a tree that the host has supplied. Its keys become the file's. */
  adopt({ space, root }: CompiledTree): FileNode {
    for (const { name, initial } of space.keys.values()) this.useKey(name, initial);
    return root.definition;
  }

  /** Notes that the host must supply something. */
  need(need: Need): void {
    const ports = this.needs.get(need.name)?.ports ?? new Set();
    for (const port of need.ports) ports.add(port);
    this.needs.set(need.name, { need, ports });
  }

  /** Each thing that the host must supply, with all the ports that it is ever given. */
  allNeeds(): Need[] {
    return Array.from(this.needs.values(), ({ need, ports }) => ({ ...need, ports: [...ports] }));
  }

  /** Takes in the text of a file, within the limit on size. */
  open(name: string, text: string): SourceFile {
    this.size += text.length;
    if (this.size <= MAX_SIZE) return new SourceFile(name, text);
    return this.fatal(
      { source: new SourceFile(name, ''), offset: 0 },
      `The file is too large: with its includes it may have ${MAX_SIZE / 2 ** 20} MB.`,
    );
  }

  /** Where a node is written, if that was noted. */
  locate(node: AnyNode): Omit<Problem, 'message'> | undefined {
    const at = this.spots.get(node);
    return at && { file: at.source.name, ...at.source.locate(at.offset) };
  }

  private mark(at: Spot, node: FileNode): FileNode {
    if (this.stub && !this.spots.has(node)) this.spots.set(node, at);
    return node;
  }

  private note(list: Problem[], { source, offset }: Spot, text: string): void {
    const message = text.length > MAX_MESSAGE ? `${text.slice(0, MAX_MESSAGE)}...` : text;
    // A subtree that is used twice has each of its faults once.
    const id = `${source.name}:${offset}:${message}`;
    if (this.said.has(id)) return;
    this.said.add(id);
    list.push({ file: source.name, ...source.locate(offset), message });
  }
}
