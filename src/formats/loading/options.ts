import type { Node } from '../../index.js';
import type { Values } from '../../internal.js';
import type { Ports } from './port.js';

/** The kinds of tree file. `'mistreevous'` is that library's JSON. */
export type Format = 'json' | 'xml' | 'mdsl' | 'mistreevous';

/** What a name in a file stands for: a node, or a function that makes one for each place where it is used. */
export type Supply<B = Values, S = unknown> =
  Node<B, S> | ((ports: Ports, children: readonly Node<Values>[]) => Node<B, S>);

/** Returns the text of an included file, or `undefined` if there is none. `path` is already joined to the including file's. */
export type Resolver = (path: string) => string | undefined;

/** What a file needs from its host. */
export interface LoadOptions<B = Values, S = unknown> {
  /** The leaves, custom nodes and outside subtrees that the file names. */
  nodes?: Readonly<Record<string, Supply<B, S>>>;
  /** Defaults. Other keys that the file uses are added. */
  blackboard?: B;
  /** The file's name or path, for errors and for finding its includes. */
  file?: string;
  resolve?: Resolver;
  /** Default: told from the text. */
  format?: Format;
  /** Which of the file's trees to load, if not its main one. */
  main?: string;
  /** The name of the tree, which snapshots go by. Default: the one in the file. */
  name?: string;
  /** BehaviorTree.CPP: the version of a file that does not state one. */
  xmlVersion?: 3 | 4;
  /** BehaviorTree.CPP: the named constants that scripts may use. */
  enums?: Readonly<Record<string, number>>;
}
