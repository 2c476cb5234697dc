import * as bt from 'rx-behavior-tree';
import { VirtualTimeScheduler } from 'rxjs';
import { buildTree, consumersOf } from './builder.js';
import { printTurns } from './print.js';
import { Probe, SCENARIO_ERROR } from './probe.js';
import {
  FRAME,
  nodesOf,
  STALL,
  UNITS,
  type Board,
  type Command,
  type Scenario,
  type Step,
} from './scenario.js';
import type { ErrorSource, Turn } from './trace.js';

/** The world's stop deadline. Only work that never ends takes this long. */
const STOP_TIMEOUT = 200;

/** With more hook calls than this in one turn, the agents are in a livelock, whose trace would take minutes to check. */
const MAX_CALLS = 400;

function sourceOf(message: string): ErrorSource {
  if (message.includes(SCENARIO_ERROR)) return 'scenario';
  if (message.includes('missed its deadline')) return 'deadline';
  if (message.includes('clean-up may be incomplete')) return 'clean-up';
  if (message.includes('after it was cancelled')) return 'dropped write';
  if (message.includes('polled from now on')) return 'audit';
  if (/has no place for this saved node|has no such key/.test(message)) return 'changed tree';
  return message.includes('Livelock') ? 'livelock' : 'unknown';
}

/** One agent in a world of its own, played one input at a time. */
export class Player {
  readonly turns: Turn[] = [];
  protected probe = new Probe();
  protected host = new VirtualTimeScheduler();
  protected world: bt.World;
  protected tree: bt.Tree<Board>;
  /** Nodes that a row adds on its own are no part of the scenario. */
  protected readonly names: Set<string>;
  protected agent!: bt.Agent<Board>;
  protected readonly boards: bt.AnyBlackboard[];
  protected pendingStops = 0;
  private pushed = 0;
  private wasLivelocked = false;

  /** With `listen` off nobody subscribes to events, and the trace holds only what the leaves saw. */
  constructor(
    protected readonly scenario: Omit<Scenario, 'script'>,
    listen: boolean,
  ) {
    const { probe } = this;
    this.world = bt.createWorld(this.worldOptions);
    this.hearErrors();
    this.boards = scenario.setup.shared ? [this.world.blackboard({ c: 0, ...structuredClone(UNITS) })] : [];
    this.tree = buildTree(scenario.tree, probe);
    this.names = new Set(nodesOf(scenario.tree).map(({ name }) => name));
    probe.command = (command) => this.command(command);
    this.spawn(listen);
  }

  protected spawn(listen: boolean): void {
    const { evaluation, blackboard } = this.scenario.setup;
    this.agent = this.world.spawn(this.tree, { id: 'agent', evaluation, shared: this.boards, start: false });
    this.agent.blackboard.patch(blackboard ?? {});
    if (!listen) return;
    this.hearEvents();
    for (const { name } of consumersOf(this.scenario.tree)) {
      this.agent.blackboard
        .select(name as 'a')
        .subscribe((item) => item && this.probe.record({ type: 'took', node: name, item }));
    }
  }

  protected get worldOptions(): bt.WorldOptions {
    const clock = this.scenario.setup.clock ? this.host : 'manual';
    return { clock, seed: 1, frameInterval: FRAME, stopTimeout: STOP_TIMEOUT };
  }

  protected hearErrors(): void {
    const { probe } = this;
    this.world.errors$.subscribe(({ message, path }) => {
      const node = path?.split('/').pop();
      probe.record({ type: 'reported', node, message, source: sourceOf(message) });
    });
  }

  protected hearEvents(): void {
    const { probe, names } = this;
    this.agent.events$.subscribe(({ node, state, time, outcome, cause }) => {
      const byReload = cause?.kind === 'reload' || undefined;
      if (names.has(node.name))
        probe.record({ type: 'event', node: node.name, state, time, outcome, byReload });
    });
  }

  /** Plays one step. Time passes a frame at a time, and promises settle between frames. */
  async play(step: Step): Promise<void> {
    if (step.do !== 'advance') return this.turn(step, () => this.apply(step));
    for (let left = step.ms; left > 0; left -= FRAME) {
      const ms = Math.min(left, FRAME);
      await this.turn({ do: 'advance', ms }, () => this.advance(ms));
      for (const settle of this.probe.takeDue(this.world.now)) {
        await this.turn({ do: 'settle a promise' }, settle);
      }
    }
  }

  /** Stops the agent, gives every node time to miss its deadlines, and destroys it. */
  async finish(): Promise<void> {
    if (!this.scenario.setup.abrupt) {
      await this.play({ do: 'stop' });
      const limit = this.world.now + 2 * STOP_TIMEOUT * (this.names.size + 1);
      while (this.alive && !['none', 'done'].includes(this.agent.state) && this.world.now < limit) {
        await this.play({ do: 'advance', ms: FRAME });
      }
      await this.turn({ do: 'expect done' }, () => {});
    }
    await this.play({ do: 'destroy' });
    // Work that outlived the agent would show now.
    await this.play({ do: 'advance', ms: 6 * FRAME });
  }

  protected get alive(): boolean {
    return this.world.agents.has(this.agent.id);
  }

  protected apply(step: Exclude<Step, { do: 'advance' }>): void {
    if (step.do === 'sense') this.probe.sensor.next(step.value);
    else if (step.do === 'push') this.push();
    else if (step.do === 'stall') this.stall();
    else if (step.do !== 'write') this.command(step.do);
    else if (this.alive) this.agent.blackboard.patch(step.values);
  }

  private push(): void {
    if (!this.alive) return;
    this.world.batch(() => {
      this.agent.blackboard.push('jobs', ++this.pushed);
      this.agent.blackboard.push('stimuli', this.pushed % 3);
    });
  }

  protected command(command: Command): void {
    if (!this.alive) return;
    if (command !== 'stop') return this.agent[command]();
    this.pendingStops++;
    void this.agent.stop().then(() => this.pendingStops--);
  }

  /** The host's time moves, and its timers do not fire. */
  private stall(): void {
    if (this.scenario.setup.clock) this.host.frame += STALL;
  }

  private advance(ms: number): void {
    if (!this.scenario.setup.clock) return this.world.advance(ms);
    this.host.maxFrames = this.host.frame + ms;
    for (const action of this.host.actions as any[]) action.delay = Math.max(action.delay, this.host.frame);
    this.host.flush();
    this.host.frame = this.host.maxFrames;
  }

  protected async turn(input: Turn['input'], act: () => void): Promise<void> {
    try {
      act();
    } catch (cause) {
      const trace = printTurns(this.turns);
      throw new Error(`Broken: no input makes the engine throw\n${input.do}: ${cause}\n\n${trace}`, {
        cause,
      });
    }
    // Lets every promise reaction run.
    await new Promise((resolve) => setImmediate(resolve));
    if (this.probe.callCount > MAX_CALLS) {
      this.wasLivelocked = true;
      this.world.agents.forEach((agent) => agent.destroy());
    }
    const { a, b, c, jobs, tools, seats } = this.agent.blackboard.values;
    this.turns.push({
      input,
      entries: this.probe.takeEntries(),
      after: {
        time: this.world.now,
        hostTime: this.host.frame,
        values: { a, b, c, jobs, tools, seats: [...seats] },
        pushed: this.pushed,
        root: this.agent.state,
        destroyed: !this.alive,
        held: [...this.probe.held],
        hostTimers: this.host.actions.length,
        pendingStops: this.pendingStops,
        wasLivelocked: this.wasLivelocked,
      },
    });
  }
}

/** Plays a whole scenario, from the agent's start until after its destruction. */
export async function play(scenario: Scenario, { listen = true } = {}): Promise<Turn[]> {
  const player = new Player(scenario, listen);
  await player.play({ do: 'start' });
  for (const step of scenario.script) await player.play(step);
  await player.finish();
  return player.turns;
}
