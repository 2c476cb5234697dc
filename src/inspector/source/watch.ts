import { Subject, Subscription } from 'rxjs';
import type { LifecycleEvent } from '../../index.js';
import { AgentView } from '../../internal.js';
import type { AgentHandle, CompiledGuard, CompiledNode, CompiledTree, Key } from '../../internal.js';
import type { Happening, Report } from '../protocol.js';
import { GuardWatch } from './guards.js';
import { KeyWatch } from './keys.js';
import type { Part } from './parts.js';
import { clip, createShow, showError } from './show.js';
import type { Trails } from './trails.js';
import { mountedInfo, nodesOf, statesOf } from './tree.js';

/** About how many characters make a part, and how many parts are kept. */
const PART_SIZE = 500_000;
const KEPT_PARTS = 6;
/** What a happening counts for, besides its texts. */
const HAPPENING_SIZE = 100;

/** Follows one agent in full, and keeps the latest of what happens to it. */
export class Watch {
  /** Oldest first. The last one grows. */
  readonly parts: Part[] = [];
  /** Its events, each once it is in the history. */
  readonly events$ = new Subject<LifecycleEvent>();
  private readonly show = createShow();
  private readonly subscription = new Subscription();
  private readonly view: AgentView;
  private part!: Part;
  private size = 0;
  private switchCount: number;
  private tree!: CompiledTree;
  private keys!: KeyWatch;
  private guards!: GuardWatch;
  private costs = new Map<number, { node: number; calls: number; ms: number }>();
  /** A reload or a rollback has replaced the agent's state, with no events. */
  private isMoved = false;
  /** The node whose code ran last, and when. The meter hears of a guard before its value is stored. */
  private lastRun: CompiledNode | undefined;
  private lastRunAt = 0;

  constructor(
    readonly agent: AgentHandle,
    private readonly trails: Trails,
  ) {
    this.view = new AgentView(agent);
    this.switchCount = trails.find(agent)?.count ?? 0;
    this.rebase();
    this.subscription.add(this.view.onMoved(() => (this.isMoved = true)));
    this.subscription.add(this.view.measure((node, ms) => this.ran(node, ms)));
    this.subscription.add(
      this.view.events$.subscribe((event) => {
        this.entered(event);
        this.events$.next(event);
      }),
    );
  }

  /** Adds what has changed with no event and no write. Only for when the world is settled. */
  update(): void {
    if (this.agent.closed) return;
    if (this.isOutdated) this.rebase();
    this.catchUp();
    const time = (this.part.until = this.agent.engine.now);
    for (const [key, value] of this.keys.drifted()) this.add({ is: 'write', time, key, value }, value.text);
    this.checkGuards(this.tree.guards, time);
    this.splitIfFull();
  }

  costReport(): Report {
    return { is: 'costs', id: this.agent.id, rows: Array.from(this.costs.values(), (row) => ({ ...row })) };
  }

  write(key: string, json: string): void {
    this.keys.write(key, json);
  }

  close(): void {
    this.subscription.unsubscribe();
    this.keys.close();
  }

  private get isReloaded(): boolean {
    return this.agent.tree !== this.tree;
  }

  private get isOutdated(): boolean {
    return this.isMoved || this.isReloaded;
  }

  /** Starts the history afresh from the agent as it is now. */
  private rebase(): void {
    const { view, show } = this;
    if (this.isReloaded) this.costs = new Map();
    this.tree = this.agent.tree;
    this.isMoved = false;
    this.lastRun = undefined;
    this.keys?.close();
    this.keys = new KeyWatch(view, show, (key) => this.wrote(key));
    this.guards = new GuardWatch(view, this.keys.labels, show);
    this.beginPart(false);
  }

  private splitIfFull(): void {
    if (this.size > PART_SIZE) this.beginPart(true);
  }

  private beginPart(continues: boolean): void {
    const { agent, view, tree } = this;
    const previous = this.parts.at(-1);
    const time = agent.engine.now;
    const baseline = {
      time,
      serial: this.trails.serial,
      states: statesOf(view),
      mounted: view
        .openNodes()
        .flatMap(({ node, state, isMounted }) => (isMounted ? { info: mountedInfo(node.info), state } : [])),
      keys: this.keys.baseline(),
      guards: tree.guards.map((guard) => this.guards.read(guard)),
    };
    const nodes = continues ? previous!.agent.nodes : nodesOf(tree);
    if (previous) previous.until = Math.max(previous.until, time);
    this.size = 0;
    this.part = {
      agent: { is: 'agent', id: agent.id, tree: tree.name, evaluation: view.evaluation, nodes, baseline },
      happenings: [],
      number: (previous?.number ?? 0) + 1,
      continues,
      until: time,
    };
    if (this.parts.push(this.part) > KEPT_PARTS) this.parts.shift();
  }

  private add(happening: Happening, text = ''): void {
    this.part.happenings.push(happening);
    this.part.until = Math.max(this.part.until, happening.time);
    this.size += HAPPENING_SIZE + text.length;
  }

  private entered(event: LifecycleEvent): void {
    const { trails, isOutdated } = this;
    const trail = trails.find(this.agent)!;
    if (isOutdated) this.rebase();
    this.catchUp();
    const { time, state, outcome, cause, cleanUp } = event;
    const error = 'error' in event ? showError(event.error, this.show) : undefined;
    const message = event.message && clip(event.message);
    const transition = { time, serial: trails.serial, state, outcome, cause, error, message, cleanUp };
    const text = (error ?? '') + (message ?? '');
    const node = this.tree.at(event.node.path);
    if (node) this.add({ is: 'event', node: node.rank, ...transition }, text);
    // A new baseline has this run already, and the view counts runs.
    else if (!isOutdated || state !== 'initializing')
      this.add(
        { is: 'mounted', info: mountedInfo(event.node), ...transition },
        event.node.name + event.node.path + text,
      );
    if (trail.count > this.switchCount) this.add({ is: 'switch', time, ...trail.lastSwitch });
    this.switchCount = trail.count;
    this.splitIfFull();
  }

  private wrote(key: Key): void {
    if (this.isOutdated) return;
    this.catchUp();
    const value = this.keys.read(key);
    this.add(
      { is: 'write', time: this.agent.engine.now, key: this.keys.labels.get(key)!, value },
      value.text,
    );
    this.splitIfFull();
  }

  private ran(node: CompiledNode, ms: number): void {
    if (this.isReloaded) return;
    const row = this.costs.get(node.rank) ?? { node: node.rank, calls: 0, ms: 0 };
    this.costs.set(node.rank, row);
    row.calls++;
    row.ms += ms;
    this.catchUp();
    this.splitIfFull();
    this.lastRun = node;
    this.lastRunAt = this.agent.engine.now;
  }

  private catchUp(): void {
    if (this.lastRun) this.checkGuards(this.lastRun.guards, this.lastRunAt);
    this.lastRun = undefined;
  }

  private checkGuards(guards: readonly CompiledGuard[], time: number): void {
    for (const guard of guards) {
      if (!this.guards.hasChanged(guard)) continue;
      const reading = this.guards.read(guard);
      this.add({ is: 'guard', time, ...reading }, reading.value);
    }
  }
}
