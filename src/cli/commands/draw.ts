import { Option } from 'commander';
import type { Command } from 'commander';
import { drawTree } from '../../formats/index.js';
import type { DrawOptions } from '../../formats/index.js';
import { openFile, treeIn, withFileOptions } from '../files.js';
import type { FileOptions } from '../files.js';
import { Stubs } from '../stubs.js';
import type { Terminal } from '../terminal.js';

/** Adds `rxbt draw`. */
export function addDraw(program: Command, terminal: Terminal): void {
  const format = new Option('--format <format>', 'what to print')
    .choices(['text', 'mermaid'])
    .default('text');
  withFileOptions(program.command('draw').addOption(format))
    .description('print a tree as text or as a Mermaid flowchart')
    .argument('<file>', 'a tree file, in any of the formats')
    .action((path: string, options: FileOptions & DrawOptions) => {
      const tree = treeIn(path, openFile(path, options, new Stubs(), terminal));
      if (tree) terminal.streams.stdout.write(`${drawTree(tree, { format: options.format })}\n`);
    });
}
