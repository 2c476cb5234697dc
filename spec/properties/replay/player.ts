import type * as bt from 'rx-behavior-tree';
import {
  record,
  reload,
  restoreAgent,
  restoreInto,
  snapshot,
  snapshotAgent,
  type Recorder,
  type Snapshot,
} from 'rx-behavior-tree/persistence';
import { take } from 'rxjs';
import { buildTree } from '../builder.js';
import { withoutMixedGuards } from '../generators.js';
import { applyEdit, type Edit } from '../persistence/edits.js';
import { Player } from '../player.js';
import type { Board, NodeSpec, Scenario, Step } from '../scenario.js';
import type { ReplayStep } from './scenarios.js';

const NEXT_SCALE: Record<number, number> = { 1: 0, 0: 0.5, 0.5: 2, 2: 1 };

/** Collects each later event as a line of text. */
export function hear(events$: bt.World['events$']): string[] {
  const lines: string[] = [];
  events$.subscribe(({ time, agentId, node, state, outcome, cause }) =>
    lines.push([time, agentId, node.name, state, outcome, JSON.stringify(cause)].join(' ')),
  );
  return lines;
}

/** A player that records its world, or the agent that it is at. */
export class RecordingPlayer extends Player {
  recorder: Recorder | undefined;
  /** The events of what is recorded. */
  heard: string[] = [];
  /** The tree as it was at first, and after each change. */
  readonly versions: NodeSpec[];
  private readonly trees = [this.tree];
  private saved: Snapshot | undefined;
  private copies = 0;

  constructor(
    scenario: Scenario<unknown>,
    private readonly subject: 'world' | 'agent' | 'nothing',
  ) {
    super(scenario, false);
    this.versions = [scenario.tree];
    this.probe.command = (command, id) => void this.world.agents.get(id!)?.[command]();
  }

  async playAll(script: (Step | ReplayStep)[]): Promise<this> {
    await this.play({ do: 'start' });
    for (const step of script) {
      const act = this.acts[step.do as ReplayStep['do']];
      if (!act) await this.play(step as Step);
      else if (this.alive) act(step as never);
    }
    await this.finish();
    return this;
  }

  private reload(subject: bt.World | bt.Agent<Board>, edit: Edit): void {
    const { versions, trees } = this;
    versions.push(withoutMixedGuards(applyEdit(versions.at(-1)!, edit, `v${versions.length}`)));
    this.tree = buildTree(versions.at(-1)!, this.probe);
    const migrate = ({ a }) => ({ b: a });
    for (const old of trees)
      reload(subject, old, this.tree, edit.pick % 3 ? {} : { migrate: migrate as never });
    trees.push(this.tree);
  }

  /** A recording has no events of what is restored until that call has returned. */
  private unheard(isLeftOut: (line: string) => boolean, call: () => void): void {
    const { length } = this.heard;
    call();
    this.heard.push(...this.heard.splice(length).filter((line) => !isLeftOut(line)));
  }

  private readonly acts: Record<ReplayStep['do'], (step: { edit: Edit }) => unknown> = {
    reload: ({ edit }) => this.reload(this.world, edit),
    'reload agent': ({ edit }) => this.reload(this.agent, edit),
    save: () => (this.saved = snapshot(this.world)),
    'roll back': () => {
      this.unheard(
        () => true,
        () => this.saved && restoreInto(this.world, this.saved, { trees: [this.tree] }),
      );
      const left = new Set<unknown>(this.world.boards.values());
      if (!left.has(this.boards[0])) this.boards.pop();
    },
    'copy agent': () => {
      const options = { id: `copy${this.copies++}`, trees: [this.tree], shared: this.boards };
      this.unheard(
        (line) => line.includes(` ${options.id} `),
        () => restoreAgent(this.world, snapshotAgent(this.agent), options),
      );
    },
    record: () => {
      const subject = this.subject === 'agent' ? this.agent : this.world;
      this.heard = hear(subject.events$);
      if (this.subject !== 'nothing') this.recorder = record(subject);
    },
    spawn: () =>
      this.world.spawn(this.tree, { shared: this.boards, evaluation: this.scenario.setup.evaluation }),
    'next agent': () => {
      const agents = [...this.world.agents.values()] as unknown as bt.Agent<Board>[];
      this.agent = agents[(agents.indexOf(this.agent) + 1) % agents.length]!;
    },
    share: () => {
      this.boards.splice(0, 1, this.world.blackboard({ c: 1, jobs: [] }));
      this.world.agents.forEach((agent) => agent.share(this.boards));
    },
    leave: () => this.agent.share([]),
    pace: () => (this.agent.evaluation = this.agent.evaluation === 'events' ? 30 : 'events'),
    scale: () => (this.agent.timeScale = NEXT_SCALE[this.agent.timeScale]!),
    reset: () => this.agent.reset(),
    'write back': () => {
      const { blackboard } = this.agent;
      blackboard
        .select('a')
        .pipe(take(4))
        .subscribe((a) => this.alive && this.agent.blackboard.set('c', a));
      this.world
        .events({ state: 'done' })
        .pipe(take(6))
        .subscribe(() => this.alive && this.agent.blackboard.set('b', blackboard.values.b ? 0 : 1));
    },
    'command back': () => {
      const commands = ['suspend', 'resume', 'stop', 'start'] as const;
      let count = 0;
      this.world
        .events({ state: ['running', 'suspended', 'done'] })
        .pipe(take(commands.length))
        .subscribe(() => this.command(commands[count++]!));
    },
  };
}
