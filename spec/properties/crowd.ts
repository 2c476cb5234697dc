import * as bt from 'rx-behavior-tree';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import type { Subscription } from 'rxjs';
import { Player } from './player.js';
import { KEYS, type Board, type Command, type Scenario, type Step } from './scenario.js';
import type { Turn } from './trace.js';

const SIZE = 5;
/** How often the agents are meddled with in one turn, at most: meddling can set off more of it. */
const MAX_MEDDLING = 4;
const COMMANDS: Command[] = ['start', 'start', 'resume', 'resume', 'suspend', 'stop', 'destroy'];

/** What a hook, a listener or an observer may do to an agent, its own or another, in the middle of a reaction. */
const MEDDLING = ['look', 'write', 'order', 'listen', 'observe', 'share', 'evaluate'] as const;

/** Several agents of one tree, alive at once. Most of them get each step, so they meet and part all the time. */
export class Crowd extends Player {
  private readonly agents = [this.agent];
  private readonly dice = xoroshiro128plus(1);
  private readonly subscriptions = new Map<string, Subscription>();
  private readonly otherBoard = this.world.blackboard({ b: 0, c: 1 });
  private meddled = 0;

  constructor(scenario: Omit<Scenario, 'script'>) {
    super(scenario, false);
    while (this.agents.length < SIZE) this.agents.push(this.newcomer());
    const record = this.probe.record.bind(this.probe);
    this.probe.record = (entry) => {
      record(entry);
      if (entry.type === 'began') this.meddle();
    };
    this.probe.guardRead = (node) => this.note(node, 'its guard is read');
    this.probe.command = (command, id) => this.order(this.world.agents.get(id!), command);
  }

  /** Plays the script twice, so that the second time the agents have a past. */
  async playAll(script: Scenario['script']): Promise<Turn[]> {
    for (const step of [{ do: 'start' } as const, ...script, { do: 'start' } as const, ...script])
      await this.play(step);
    await this.turn({ do: 'destroy' }, () => this.world.destroy());
    return this.turns;
  }

  protected override apply(step: Exclude<Step, { do: 'advance' }>): void {
    if (step.do === 'sense') return super.apply(step);
    for (const [seat, agent] of this.agents.entries()) {
      this.agent = this.isAlive(agent) ? agent : (this.agents[seat] = this.newcomer());
      if (this.agent !== agent) this.agent.start();
      if (this.roll(5) > 0) super.apply(step);
    }
  }

  protected override turn(input: Turn['input'], act: () => void): Promise<void> {
    this.meddled = 0;
    return super.turn(input, () => {
      act();
      this.agents.forEach((agent) => this.look(agent));
      this.note('the world', JSON.stringify(this.world.stats()));
    });
  }

  private newcomer(): bt.Agent<Board> {
    const { evaluation, blackboard } = this.scenario.setup;
    const agent = this.world.spawn(this.tree, { evaluation, shared: this.boards, start: false });
    agent.blackboard.patch(blackboard ?? {});
    if (this.roll(3) === 0) this.listen(agent);
    return agent;
  }

  private meddle(): void {
    if (this.roll(4) > 0 || this.meddled++ >= MAX_MEDDLING) return;
    const agent = this.pick(this.agents);
    if (this.isAlive(agent)) this[this.pick(MEDDLING)](agent);
  }

  private look(agent: bt.Agent<Board>): void {
    const nodes = [...this.names].map((name) => agent.node(name));
    this.note(agent.id, nodes.map(({ state, outcome }) => outcome ?? state).join(' '));
  }

  private write(agent: bt.Agent<Board>): void {
    agent.blackboard.set(this.pick(KEYS), this.roll(3));
  }

  private listen(agent: bt.Agent<Board>): void {
    const events$ = this.roll(6) === 0 ? this.world.events$ : agent.events$;
    this.toggle(events$ === this.world.events$ ? 'the world' : agent.id, () =>
      events$.subscribe(({ node, error, cause, ...event }) => {
        // Not the cause's keys: a listener that comes between a write and the reaction may not be told of that key.
        this.note(node.name, `${JSON.stringify(event)} ${cause?.kind} ${cause?.path} ${error}`);
        if (this.roll(3) === 0) this.meddle();
      }),
    );
  }

  private observe(agent: bt.Agent<Board>): void {
    const key = this.pick(KEYS);
    this.toggle(`${key} of ${agent.id}`, () =>
      agent.blackboard.select(key).subscribe((value) => {
        this.note(`${key} of ${agent.id}`, `${value}`);
        this.meddle();
      }),
    );
  }

  private share(agent: bt.Agent<Board>): void {
    agent.share(this.pick([[], this.boards, [this.otherBoard]]));
  }

  private evaluate(agent: bt.Agent<Board>): void {
    agent.evaluation = this.pick(['events', 'events', 'frame', 30] as const);
  }

  private order(agent: bt.Agent<any> | undefined, command = this.pick(COMMANDS)): void {
    if (agent && this.isAlive(agent)) void agent[command]();
  }

  private toggle(name: string, subscribe: () => Subscription): void {
    this.subscriptions.get(name)?.unsubscribe();
    if (!this.subscriptions.delete(name)) this.subscriptions.set(name, subscribe());
  }

  private isAlive(agent: bt.Agent<Board>): boolean {
    return this.world.agents.has(agent.id);
  }

  private note(node: string, message: string): void {
    this.probe.record({ type: 'heard', node, message });
  }

  private roll(sides: number): number {
    return uniformInt(this.dice, 0, sides - 1);
  }

  private pick<T>(choices: readonly T[]): T {
    return choices[this.roll(choices.length)]!;
  }
}
