import { unwatchFile, watchFile } from 'node:fs';
import { delay, filter } from 'rxjs';
import type { Need, TreeFile } from '../formats/index.js';
import { createWorld, FAILURE, RUNNING, SUCCESS } from '../index.js';
import type { Tree } from '../index.js';
import type { InspectorServer, StubControl } from '../inspector/index.js';
import { messageOf } from '../internal.js';
import type { Values } from '../internal.js';
import { reload } from '../persistence/index.js';
import type { Timed } from './arguments.js';
import { openFile, problemLine, treeIn } from './files.js';
import type { FileOptions } from './files.js';
import { reportErrors, scheduleScripts, scheduleWrites } from './staging.js';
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
  set?: Timed<unknown>[];
  leaf?: Timed<Step[]>[];
  duration: number;
}

/** Runs a tree file with stub leaves in real time, again and again, and follows its saves. */
export class DryRun implements StubControl {
  readonly world = createWorld();
  private readonly stubs: Stubs;
  private readonly watched = new Set<string>();
  private readonly onSave = () => this.reload();
  private tree: Tree<Values> | undefined;
  private needs: readonly Need[] = [];

  constructor(
    private readonly path: string,
    private readonly options: DryRunOptions,
    private readonly terminal: Terminal,
    private readonly announce: InspectorServer['notify'],
  ) {
    this.stubs = new Stubs(options.duration, POLL_INTERVAL);
  }

  get rows(): StubControl['rows'] {
    return this.needs
      .filter(({ kind }) => kind !== 'parent')
      .map(({ name, isCondition }) => ({
        name,
        results: isCondition ? [SUCCESS, FAILURE] : [SUCCESS, FAILURE, RUNNING],
        result: this.stubs.resultOf(name),
      }));
  }

  choose(name: string, result: string): void {
    if (!this.rows.some((row) => row.name === name && row.results.includes(result)))
      throw new Error(`There is no stub "${name}" that can give "${result}".`);
    this.stubs.choose(name, result as Step['result']);
  }

  /** Returns false if the file has errors, which have then been reported. */
  begin(): boolean {
    const { world, path, stubs } = this;
    const file = this.open(this.terminal);
    const tree = (this.tree = treeIn(path, file));
    if (!tree) return false;
    this.adopt(file, []);
    scheduleScripts(world, stubs, file.needs, this.options.leaf);
    reportErrors(world, MAX_ERRORS, (message) => this.terminal.warn(`${path}: error: ${message}`));
    const agent = world.spawn(tree, { id: tree.name, start: false });
    scheduleWrites(world, agent, this.options.set);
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

  /** Takes the stubs of a file that has loaded, and shows its warnings after some other news. */
  private adopt({ needs, warnings }: TreeFile, news: readonly string[]): void {
    const lines = [...news, ...warnings.map((problem) => problemLine('warning', problem))];
    this.needs = needs;
    if (lines.length > 0) this.announce(lines.join('\n'), warnings.length > 0 ? 'warning' : 'info');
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
      this.adopt(file, [news]);
    } catch (error) {
      news = `The old tree runs on, because the save does not load. ${messageOf(error)}`;
      this.announce(news, 'error');
    }
    this.terminal.warn(news);
  }
}
