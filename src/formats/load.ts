import { createScanner } from 'jsonc-parser';
import { defineTree } from '../index.js';
import type { AnyNode, Tree } from '../index.js';
import { checkOptions, refuse } from '../internal.js';
import type { Values } from '../internal.js';
import { translateXml } from './btcpp/translate.js';
import { translateJson } from './json/translate.js';
import { Build } from './loading/build.js';
import type { Need, Stub, Translation, Translator } from './loading/build.js';
import type { Format, LoadOptions } from './loading/options.js';
import { inOrder, TreeFileError } from './loading/problems.js';
import type { Problem } from './loading/problems.js';
import { translateMdsl, translateMistreevousJson } from './mistreevous/translate.js';

const TRANSLATORS: Readonly<Record<Format, Translator>> = {
  json: translateJson,
  xml: translateXml,
  mdsl: translateMdsl,
  mistreevous: translateMistreevousJson,
};

function formatOf(text: string): Format {
  // JSON and MDSL may both begin with comments.
  const scanner = createScanner(text.trimStart(), true);
  scanner.scan();
  const first = text.trimStart()[scanner.getTokenOffset()];
  if (first === '<') return 'xml';
  if (first !== '{' && first !== '[') return 'mdsl';
  return first === '[' ||
    (/"type"\s*:\s*"root"/i.test(text) && !/"format"\s*:\s*"rx-behavior-tree/.test(text))
    ? 'mistreevous'
    : 'json';
}

/** What is known of a file that may lack some of its nodes, or have errors. */
export interface TreeFile {
  readonly format: Format;
  readonly kind: Translation['kind'];
  /** Absent if there are errors, or the file holds no tree. */
  readonly tree?: Tree<Values>;
  readonly needs: readonly Need[];
  readonly errors: readonly Problem[];
  readonly warnings: readonly Problem[];
  /** Where a node of the tree is written. Known only of a file that was read with a `stub`. */
  locate(node: AnyNode): Omit<Problem, 'message'> | undefined;
}

/** Reads a file without throwing for what is in it. With a `stub`, what the host has not supplied is no error. */
export function readTreeFile(text: string, options: LoadOptions = {}, stub?: Stub): TreeFile {
  if (typeof text !== 'string') refuse('The text of a tree file', 'a string', text);
  checkOptions('loadTree', options, [
    'nodes',
    'blackboard',
    'file',
    'resolve',
    'format',
    'main',
    'name',
    'xmlVersion',
    'enums',
  ]);
  const { file = 'tree', format = formatOf(text) } = options;
  if (!Object.hasOwn(TRANSLATORS, format))
    refuse('loadTree: format', "'json', 'xml', 'mdsl' or 'mistreevous'", format);
  const build = new Build(options, stub);
  let translation: Translation | undefined;
  let tree: Tree<Values> | undefined;
  try {
    const source = build.open(file, text);
    const start = source.text.search(/\S/);
    if (start < 0) build.fatal({ source, offset: 0 }, 'The file is empty.');
    if (source.text.startsWith('```', start))
      build.fatal({ source, offset: start }, 'Remove the Markdown fence around the tree.');
    const made = (translation = TRANSLATORS[format](source, build));
    if (made.kind === 'tree' && build.errors.length === 0) {
      build.attempt({ source, offset: 0 }, () => {
        tree = defineTree(Object.fromEntries(build.defaults), made.root, { name: options.name ?? made.name });
        return made.root;
      });
    }
  } catch (error) {
    if (!(error instanceof TreeFileError)) throw error;
  }
  const [errors, warnings] = [inOrder(build.errors), inOrder(build.warnings)];
  return {
    format,
    kind: translation?.kind ?? 'tree',
    tree,
    needs: build.allNeeds(),
    errors,
    warnings,
    locate: (node) => build.locate(node),
  };
}

/** Makes an ordinary tree of a file in any of the formats. Throws a `TreeFileError` with all that is wrong in it. */
export function loadTree<B extends object = Values, S = unknown>(
  text: string,
  options: LoadOptions<B, S> = {},
): Tree<B & Values, S> {
  const { tree, kind, errors } = readTreeFile(text, options as LoadOptions);
  if (tree) return tree as Tree<B & Values, S>;
  const message = `This is a ${kind} file: it has no tree to load.`;
  throw new TreeFileError(
    errors.length > 0 ? errors : [{ file: options.file ?? 'tree', line: 1, column: 1, message }],
  );
}
