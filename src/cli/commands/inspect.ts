import { basename } from 'node:path';
import type { Command } from 'commander';
import { serveInspector } from '../../inspector/index.js';
import type { InspectorServer } from '../../inspector/index.js';
import { messageOf } from '../../internal.js';
import { parseCount, parseScript, parseTime, parseWrite, repeated } from '../arguments.js';
import { readArgument, withFileOptions } from '../files.js';
import { DryRun } from '../dry-run.js';
import type { DryRunOptions } from '../dry-run.js';
import { DEFAULT_DURATION } from '../stubs.js';
import { FAULTY, UsageError } from '../terminal.js';
import type { Terminal } from '../terminal.js';

const MAX_RECORDING_SIZE = 256 * 2 ** 20;
/** Snapshots count too, so that they are refused for what they are. */
const STORED_DATA = /"format"\s*:\s*"rx-behavior-tree\/(recording|snapshot|agent)"/;

interface InspectOptions extends DryRunOptions {
  port: number;
}

function interrupted(): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      process.off('SIGINT', end).off('SIGTERM', end);
      resolve();
    };
    process.on('SIGINT', end).on('SIGTERM', end);
  });
}

async function inspect(path: string, options: InspectOptions, terminal: Terminal): Promise<void> {
  if (options.port > 65_535) throw new UsageError('A port is a number up to 65535.');
  const text = readArgument(path, MAX_RECORDING_SIZE);
  let server: InspectorServer | undefined;
  const dryRun = STORED_DATA.test(text)
    ? undefined
    : new DryRun(path, options, terminal, (news, level) => server?.notify(news, level));
  try {
    try {
      server = await serveInspector(dryRun?.world ?? text, {
        port: options.port,
        title: basename(path),
        stubs: dryRun,
      });
    } catch (error) {
      const isAboutPort = 'syscall' in Object((error as Error).cause);
      if (isAboutPort) throw new UsageError(messageOf(error), { cause: error });
      return terminal.fail(FAULTY, `${path}: error: ${messageOf(error)}`);
    }
    // Only now, so that the inspector sees the tree's first events and errors.
    if (dryRun && !dryRun.begin()) return;
    terminal.print(server.url);
    terminal.warn('Open that address in a browser. Ctrl+C ends the inspector.');
    await interrupted();
  } finally {
    await server?.close();
    dryRun?.end();
  }
}

/** Adds `rxbt inspect`. */
export function addInspect(program: Command, terminal: Terminal): void {
  const command = program
    .command('inspect')
    .description('open a recording in the inspector, or a tree file with stub leaves that reloads on save')
    .argument('<file>', 'a recording, or a tree file in any of the formats')
    .option('--port <n>', 'the port to listen on, or 0 for any that is free', parseCount, 0)
    .option('--set <[MS:]KEY=VALUE>', 'write JSON or text to a key (repeatable)', repeated(parseWrite))
    .option(
      '--leaf <[MS:]NAME=RESULTS>',
      "a stub's results in turn, as for run (repeatable)",
      repeated(parseScript),
    )
    .option('--duration <ms>', 'how long a stub action takes', parseTime, DEFAULT_DURATION);
  withFileOptions(command).action((path: string, options: InspectOptions) =>
    inspect(path, options, terminal),
  );
}
