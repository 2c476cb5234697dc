import { Subscription } from 'rxjs';
import type { LifecycleEvent } from '../../index.js';
import { AgentView } from '../../internal.js';
import type { AgentHandle, CompiledGuard, CompiledNode, CompiledTree, Key } from '../../internal.js';
import type { Happening, Report } from '../protocol.js';
import { GuardWatch } from './guards.js';
import { KeyWatch } from './keys.js';
import { createShow, showError } from './show.js';
import { mountedInfo, nodesOf, statesOf } from './tree.js';

/** About how many characters may wait for a view. Beyond that they are dropped, and it is told of the gap. */
const MAX_BACKLOG = 1_000_000;
/** What a happening counts for, besides its texts. */
const HAPPENING_SIZE = 100;

/** Follows one agent for one view, and keeps what happens until it is taken. */
export class Watch {
  private readonly show = createShow();
  private readonly subscription = new Subscription();
  private readonly view: AgentView;
  private tree!: CompiledTree;
  private keys!: KeyWatch;
  private guards!: GuardWatch;
  private costs = new Map<number, { node: number; calls: number; ms: number }>();
  private reports: Report[] = [];
  private happenings: Happening[] = [];
  private backlog = 0;
  /** A reload or a rollback has replaced the agent's state, with no events. */
  private isMoved = false;
  /** The node whose code ran last, and when. The meter hears of a guard before its value is stored. */
  private lastRun: CompiledNode | undefined;
  private lastRunAt = 0;

  constructor(
    readonly agent: AgentHandle,
    onEvent: (event: LifecycleEvent) => void,
  ) {
    this.view = new AgentView(agent);
    this.rebase(false);
    this.subscription.add(this.view.onMoved(() => (this.isMoved = true)));
    this.subscription.add(this.view.measure((node, ms) => this.ran(node, ms)));
    this.subscription.add(
      this.view.events$.subscribe((event) => {
        this.entered(event);
        onEvent(event);
      }),
    );
  }

  /** All that the view has yet to be told. Only for when the world is settled. */
  take(): Report[] {
    const { agent } = this;
    if (this.hasGap) this.rebase(true);
    else if (this.isOutdated) this.rebase(false);
    this.catchUp();
    const time = agent.engine.now;
    for (const [key, value] of this.keys.drifted()) this.add({ is: 'write', time, key, value }, value.text);
    this.checkGuards(this.tree.guards, time);
    if (this.hasGap) this.rebase(true);
    this.seal();
    this.backlog = 0;
    return this.reports.splice(0);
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

  private get hasGap(): boolean {
    return this.backlog > MAX_BACKLOG;
  }

  private get isReloaded(): boolean {
    return this.agent.tree !== this.tree;
  }

  private get isOutdated(): boolean {
    return this.isMoved || this.isReloaded;
  }

  private get isFollowing(): boolean {
    return !this.hasGap && !this.isOutdated;
  }

  /** Starts the history afresh from the agent as it is now. */
  private rebase(isAfterGap: boolean): void {
    const { agent, view, show } = this;
    const { tree } = agent;
    if (this.happenings.length > 0) this.seal();
    if (this.isReloaded) this.costs = new Map();
    if (isAfterGap) this.backlog = 0;
    this.tree = tree;
    this.isMoved = false;
    this.lastRun = undefined;
    this.keys?.close();
    this.keys = new KeyWatch(view, show, (key) => this.wrote(key));
    this.guards = new GuardWatch(view, this.keys.labels, show);
    const baseline = {
      time: agent.engine.now,
      states: statesOf(view),
      mounted: view.mountedNodes().map(({ info, state }) => ({ info: mountedInfo(info), state })),
      keys: this.keys.baseline(),
      guards: tree.guards.map((guard) => this.guards.read(guard)),
    };
    this.reports.push({
      is: 'agent',
      id: agent.id,
      tree: tree.name,
      evaluation: view.evaluation,
      nodes: nodesOf(tree),
      baseline,
      isAfterGap,
    });
  }

  private seal(): void {
    const { id, engine } = this.agent;
    this.reports.push({ is: 'history', id, now: engine.now, happenings: this.happenings });
    this.happenings = [];
  }

  private add(happening: Happening, text = ''): void {
    this.happenings.push(happening);
    this.spend(HAPPENING_SIZE + text.length);
  }

  private spend(size: number): void {
    this.backlog += size;
    if (!this.hasGap) return;
    this.happenings = [];
    this.reports = [];
  }

  private entered(event: LifecycleEvent): void {
    const isRebased = this.isOutdated && !this.hasGap;
    if (isRebased) {
      this.rebase(false);
      this.spend(HAPPENING_SIZE * this.tree.nodes.length);
    }
    if (!this.isFollowing) return;
    this.catchUp();
    const { time, state, outcome, cause } = event;
    const error = 'error' in event ? showError(event.error, this.show) : undefined;
    const transition = { time, state, outcome, cause, error };
    const node = this.tree.at(event.node.path);
    if (node) return this.add({ is: 'event', node: node.rank, ...transition }, error);
    // The new baseline has this run already, and the view counts runs.
    if (isRebased && state === 'initializing') return;
    const info = mountedInfo(event.node);
    this.add({ is: 'mounted', info, ...transition }, info.name + info.path + (error ?? ''));
  }

  private wrote(key: Key): void {
    if (!this.isFollowing) return;
    this.catchUp();
    const value = this.keys.read(key);
    this.add(
      { is: 'write', time: this.agent.engine.now, key: this.keys.labels.get(key)!, value },
      value.text,
    );
  }

  private ran(node: CompiledNode, ms: number): void {
    if (this.isReloaded) return;
    const row = this.costs.get(node.rank) ?? { node: node.rank, calls: 0, ms: 0 };
    this.costs.set(node.rank, row);
    row.calls++;
    row.ms += ms;
    if (this.hasGap) return;
    this.catchUp();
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
