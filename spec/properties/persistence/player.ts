import * as bt from 'rx-behavior-tree';
import {
  diffTrees,
  reload,
  restore,
  restoreAgent,
  snapshot,
  snapshotAgent,
} from 'rx-behavior-tree/persistence';
import { VirtualTimeScheduler } from 'rxjs';
import { buildTree } from '../builder.js';
import { Player } from '../player.js';
import { Probe } from '../probe.js';
import { nodesOf, type Board, type NodeSpec, type Scenario, type Step } from '../scenario.js';
import { applyEdit } from './edits.js';
import type { ChangeStep, SaveStep } from './scenarios.js';

/** What a `save` step does, or a reload without edits: with `'nothing'`, the run is the one to compare with. */
export type Way = 'nothing' | 'world' | 'agent';

export const throughJson = (data: unknown): unknown => JSON.parse(JSON.stringify(data));

/** A player that also saves, moves and reloads. Each restore gets a new tree and probe, as in another process. */
export class PersistentPlayer extends Player {
  /** The tree as it was at first, and after each change. */
  readonly versions: NodeSpec[];
  private readonly ids = ['agent'];
  /** How far the present world's clock is ahead of the first one's. */
  private shift = 0;
  private deadlines = 0;
  /** The names of the nodes that have lost their state in some change, but are still in the tree. */
  private readonly restarted = new Set<string>();

  constructor(
    scenario: Scenario<unknown>,
    private readonly way: Way,
  ) {
    super(scenario, false);
    this.versions = [scenario.tree];
    const { companions = 0, evaluation } = scenario.setup;
    for (let count = 0; count < companions; count++)
      this.ids.push(
        this.world.spawn(this.tree, { id: `other${count}`, evaluation, shared: this.boards, start: false })
          .id,
      );
    this.wireProbe();
    this.hearAll();
  }

  /** Plays a whole script, and ends the agent that it was at. */
  async playAll(script: (Step | SaveStep | ChangeStep)[]): Promise<this> {
    await this.turn({ do: 'start' }, () => this.world.agents.forEach((agent) => agent.start()));
    for (const step of script) {
      if ('edits' in step) await this.change(step);
      else if (step.do === 'save') await this.turn({ do: 'restore' }, () => this.save());
      else if (step.do === 'next agent')
        this.turnTo(this.ids[(this.ids.indexOf(this.agent.id) + 1) % this.ids.length]!);
      else if (step.do === 'scale' || step.do === 'reset') await this.adjust(step.do);
      else await this.play(step as Step);
    }
    await this.finish();
    return this;
  }

  private adjust(how: 'scale' | 'reset'): Promise<void> {
    const { agent } = this;
    return this.turn({ do: how }, () => {
      if (this.alive && how === 'reset') agent.reset();
      else if (this.alive) agent.timeScale = agent.timeScale === 2 ? 0.5 : 2;
    });
  }

  private turnTo(id: string): void {
    this.agent = (this.world.agents.get(id) as bt.Agent<Board> | undefined) ?? this.agent;
  }

  private wireProbe(): void {
    // A timer that work sets again comes after the world's own of the same time, so none is given a tie.
    this.probe.dueAt = (time) => Math.ceil(time) + ++this.deadlines / 2 ** 20;
    this.probe.shift = this.shift;
    this.probe.command = (command, id) => void this.world.agents.get(id!)?.[command]();
  }

  private hearAll(): void {
    const { probe, shift } = this;
    if (this.alive && this.ids.length === 1) this.hearEvents();
    this.world.events$.subscribe(({ agentId, node, state, time, outcome, cause, error }) => {
      const details = [
        outcome,
        cause && JSON.stringify(cause, ['kind', 'path', 'keys']),
        error && String(error),
      ];
      const message = [agentId, state, 'at', (time - shift).toFixed(7), ...details.filter(Boolean)].join(' ');
      probe.record({ type: 'heard', node: node.name, message });
    });
  }

  protected save(): void {
    if (this.way === 'world') this.restoreWorld();
    if (this.way === 'agent' && this.alive) this.moveAgent();
  }

  /** Leaves the old world behind, with all that it holds, and has `load` make the next. */
  private startOver(load: () => void): void {
    const { value } = this.probe.sensor;
    this.probe = new Probe();
    this.probe.sensor.next(value);
    this.wireProbe();
    this.host = new VirtualTimeScheduler();
    this.pendingStops = 0;
    this.tree = buildTree(this.versions.at(-1)!, this.probe);
    this.probe.isRestoring = true;
    load();
    this.probe.isRestoring = false;
  }

  private enter(world: bt.World): void {
    this.world = world;
    this.turnTo(this.agent.id);
    this.hearErrors();
    this.hearAll();
  }

  private restoreWorld(onLoaded = () => {}): void {
    const data = throughJson(snapshot(this.world));
    const prepare = (world: bt.World) => {
      this.enter(world);
      onLoaded();
    };
    this.startOver(() => restore(data, { ...this.worldOptions, trees: [this.tree], prepare }));
  }

  private moveAgent(): void {
    const data = throughJson(snapshotAgent(this.agent));
    const { c } = this.agent.blackboard.values;
    const time = this.world.now + 3000;
    this.shift += 3000;
    this.startOver(() => {
      const world = bt.createWorld({ ...this.worldOptions, seed: time });
      world.advance(time);
      const shared = this.scenario.setup.shared ? [world.blackboard({ c })] : [];
      world.batch(() => {
        restoreAgent(world, data, { trees: [this.tree], shared });
        this.enter(world);
      });
    });
  }

  private async change({ do: how, edits }: ChangeStep): Promise<void> {
    for (const edit of edits)
      this.versions.push(applyEdit(this.versions.at(-1)!, edit, `v${this.versions.length}`));
    this.avoidNamesakes(how === 'restore');
    for (const { name } of nodesOf(this.versions.at(-1)!)) this.names.add(name);
    let lost: string[] = [];
    await this.turn({ do: how }, () => {
      if (this.way === 'nothing' || !this.alive) return;
      if (how === 'restore') return this.restoreWorld(() => (lost = this.inactiveNames()));
      const old = this.tree;
      reload(this.world, old, (this.tree = buildTree(this.versions.at(-1)!, this.probe)));
    });
    this.turns.at(-1)!.lost = lost;
  }

  /** A restore has a node of the same name do a `stop` that is owed, which the invariants would take for its own. */
  private avoidNamesakes(isRestore: boolean): void {
    const next = buildTree(this.versions.at(-1)!, new Probe());
    for (const path of diffTrees(this.tree, next).restarted) this.restarted.add(path.split('/').pop()!);
    if (!isRestore) return;
    const renamed = (node: NodeSpec, isNew = this.restarted.has(node.name)): NodeSpec => ({
      ...node,
      name: isNew ? `${node.name}r${this.versions.length}` : node.name,
      children: node.children.map((child) => renamed(child, isNew || undefined)),
    });
    if (this.restarted.size > 0) this.versions.push(renamed(this.versions.at(-1)!));
  }

  private inactiveNames(): string[] {
    const today = nodesOf(this.versions.at(-1)!).map(({ name }) => name);
    const active = new Set(today.filter((name) => this.agent.node(name).state !== 'none'));
    const all = this.versions.flatMap(nodesOf).map(({ name }) => name);
    return all.filter((name) => !active.has(name));
  }
}
