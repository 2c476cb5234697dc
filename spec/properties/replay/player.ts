import type * as bt from 'rx-behavior-tree';
import { record, type Recorder } from 'rx-behavior-tree/persistence';
import { take } from 'rxjs';
import { Player } from '../player.js';
import type { Board, Scenario, Step } from '../scenario.js';
import type { ReplayStep } from './scenarios.js';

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

  constructor(
    scenario: Scenario<unknown>,
    private readonly subject: 'world' | 'agent' | 'nothing',
  ) {
    super(scenario, false);
    this.probe.command = (command, id) => void this.world.agents.get(id!)?.[command]();
  }

  async playAll(script: (Step | ReplayStep)[]): Promise<this> {
    await this.play({ do: 'start' });
    for (const step of script) {
      const act = this.acts[step.do as ReplayStep['do']];
      if (!act) await this.play(step as Step);
      else if (this.alive) act();
    }
    await this.finish();
    return this;
  }

  private readonly acts: Record<ReplayStep['do'], () => unknown> = {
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
