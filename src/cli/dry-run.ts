import { unwatchFile, watchFile } from 'node:fs';
import { delay, filter } from 'rxjs';
import type { TreeFile } from '../formats/index.js';
import { createWorld } from '../index.js';
import type { Tree } from '../index.js';
import { messageOf } from '../internal.js';
import type { Values } from '../internal.js';
import { reload } from '../persistence/index.js';
import type { Timed } from './arguments.js';
import { openFile, problemLine, treeIn } from './files.js';
import type { FileOptions } from './files.js';
import { reportErrors, scheduleScripts } from './staging.js';
import { Stubs } from './stubs.js';
import type { Step } from './stubs.js';
import { Terminal } from './terminal.js';

/** The ms between looks at a file. Polling also sees an editor that saves by renaming. */
const POLL_INTERVAL = 200;
/** The ms for which a tree that has ended rests, before it starts again. */
const REST = 1000;
/** How many different errors are printed. */
const MAX_ERRORS = 100;

/** The options of a dry run. */
export interface DryRunOptions extends FileOptions {
  leaf?: Timed<Step[]>[];
  duration: number;
}

/** Runs a tree file with stub leaves in real time, again and again, and follows its saves. */
export class DryRun {
  readonly world = createWorld();
  private readonly stubs: Stubs;
  private readonly watched = new Set<string>();
  private readonly onSave = () => this.reload();
  private tree: Tree<Values> | undefined;

  constructor(
    private readonly path: string,
    private readonly options: DryRunOptions,
    private readonly terminal: Terminal,
    private readonly announce: (news: string) => void,
  ) {
    this.stubs = new Stubs(options.duration);
  }

  /** Returns false if the file has errors, which have then been reported. */
  begin(): boolean {
    const { world, path, stubs } = this;
    const file = this.open(this.terminal);
    const tree = (this.tree = treeIn(path, file));
    if (!tree) return false;
    scheduleScripts(world, stubs, file.needs, this.options.leaf);
    reportErrors(world, MAX_ERRORS, (message) => this.terminal.warn(`${path}: error: ${message}`));
    const agent = world.spawn(tree, { id: tree.name, start: false });
    const isOver = () => agent.state === 'done' && world.agents.has(agent.id);
    agent.events$
      .pipe(filter(isOver), delay(REST, world.scheduler), filter(isOver))
      .subscribe(() => agent.start());
    agent.start();
    return true;
  }

  end(): void {
    for (const path of this.watched) unwatchFile(path, this.onSave);
    this.world.destroy();
  }

  private open(terminal: Terminal): TreeFile {
    const watch = (path: string) => {
      if (!this.watched.has(path)) watchFile(path, { interval: POLL_INTERVAL }, this.onSave);
      this.watched.add(path);
    };
    watch(this.path);
    return openFile(this.path, this.options, this.stubs, terminal, watch);
  }

  private reload(): void {
    let news = `Reloaded ${this.path}.`;
    try {
      // A terminal of its own, since a broken save is no reason for the command to fail.
      const file = this.open(new Terminal(this.terminal.streams));
      const tree = treeIn(this.path, file);
      if (!tree) throw new Error(problemLine('error', file.errors[0]!));
      reload(this.world, this.tree!, tree);
      this.tree = tree;
    } catch (error) {
      news = `The old tree runs on, because the save does not load. ${messageOf(error)}`;
    }
    this.terminal.warn(news);
    this.announce(news);
  }
}
