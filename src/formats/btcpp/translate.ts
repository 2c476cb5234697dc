import type { Translator } from '../loading/build.js';
import { checkExpansion } from '../loading/expansion.js';
import { Assembler } from './assemble.js';
import { RootBoard } from './board.js';
import { unskipped } from './built-ins/controls.js';
import { BUILT_INS } from './built-ins/index.js';
import { Library } from './library.js';
import { Scripts } from './scripts.js';
import { checkKeys } from './spelling.js';
import { attributeOf } from './xml.js';

/** Translates BehaviorTree.CPP's XML, of version 4 or 3. */
export const translateXml: Translator = (source, build) => {
  const library = new Library(source, build, (id) => BUILT_INS.has(id));
  const { root } = library;
  const has = (tag: string) => root.children.some((section) => section.tag === tag);
  if (!has('BehaviorTree') && !build.options.main && !attributeOf(root, 'main_tree_to_execute')) {
    if (attributeOf(root, 'project_name')) return { kind: 'project' };
    if (has('TreeNodesModel') && library.trees.size === 0) return { kind: 'palette' };
  }

  const main = library.main();
  if (!checkExpansion(main.id, (id) => library.outline(id), build))
    return { kind: 'tree', name: main.id, root: build.broken };
  const board = new RootBoard(build);
  const context = { build, scripts: new Scripts(build), board, version: main.version, isWatched: false };
  const part = new Assembler(library).tree(main, context);
  const { blackboard = {}, enums = {} } = build.options;
  checkKeys(board.uses, [...Object.keys(blackboard), ...Object.keys(enums)], build);
  return { kind: 'tree', name: main.id, root: build.attempt(main.element, () => unskipped(part)) };
};
