import type { Cause, Outcome, State } from '../../index.js';
import { AgentView } from '../../internal.js';
import type { AgentHandle, CompiledNode, CompiledTree, Key, Tracer, WorldAccess } from '../../internal.js';
import type { Switch } from '../protocol.js';
import { createShow } from './show.js';
import { SwitchFinder, Trail } from './switch-finder.js';
import type { Branch, Exit, Lookup } from './switch-finder.js';

const MAX_VALUE_TEXT = 200;

/** Keeps the last switches of every agent of a live world. */
export class Trails implements Tracer, Lookup {
  /** The world time at which it began. */
  readonly since: number;
  private readonly clock: WorldAccess['clock'];
  private readonly trails = new WeakMap<AgentHandle, Trail>();
  private readonly keysByCause = new WeakMap<Cause, { tree: CompiledTree; keys: (Key | undefined)[] }>();
  private readonly finder = new SwitchFinder(this);
  private readonly show = createShow();
  /** The agent of the last event, which is nearly always that of the next. */
  private agent: AgentHandle | undefined = undefined;
  private trail = new Trail();

  constructor(world: WorldAccess) {
    this.clock = world.clock;
    this.since = world.now;
  }

  event(
    agent: AgentHandle,
    node: CompiledNode,
    state: State | Outcome,
    cause: Cause | undefined,
    isWithParent: boolean,
  ): void {
    if (agent !== this.agent) {
      this.agent = agent;
      this.trail = this.of(agent.top);
    }
    this.finder.see(this.trail, this.clock.now, node, state, cause, isWithParent);
  }

  /** An agent's trail, if it has had an event. */
  find(agent: AgentHandle): Trail | undefined {
    const trail = this.trails.get(agent);
    return trail?.serial ? trail : undefined;
  }

  of(agent: AgentHandle): Trail {
    let trail = this.trails.get(agent);
    if (trail === undefined) this.trails.set(agent, (trail = new Trail()));
    return trail;
  }

  /** An agent's last switches, and then those that are under way. */
  switchesOf(agent: AgentHandle): Switch[] {
    const view = new AgentView(agent);
    const underWay = view.openNodes().flatMap(({ node, state }): Switch[] => {
      const exit = (state === 'stopping' || state === 'suspending') && this.exitOf(agent, node);
      const to = view.successorOf(node)?.info.path;
      const isHandOver = exit && node.phase === undefined && (to !== undefined || exit.cause?.kind === 'guard');
      return isHandOver ? [{ ...this.toSwitch(exit), to: to === node.info.path ? undefined : to }] : [];
    });
    return [...this.of(agent).switches.map((exit) => this.toSwitch(exit)), ...underWay];
  }

  /** How a node that is leaving began to, if that was seen. */
  exitOf(agent: AgentHandle, { info }: CompiledNode): Exit | undefined {
    return this.find(agent)?.leaving.findLast(({ node }) => node.info.path === info.path);
  }

  toSwitch(exit: Exit): Switch {
    return exit.toSwitch((value) => (typeof value === 'string' || value === null ? value : String(value)));
  }

  isRunning(node: Branch): boolean {
    const { state } = new AgentView(this.agent!).stateOf(node as CompiledNode);
    return state === 'running' || state === 'initializing';
  }

  /** Numbers and booleans stay as they are. Anything else becomes text now, since it may change in place. */
  valuesOf(cause: Cause): unknown[] | undefined {
    const agent = this.agent!;
    return this.keysOf(cause, agent.tree).map((key) => {
      if (key === undefined) return null;
      const value = agent.content(key);
      const isPlain = typeof value === 'number' || typeof value === 'boolean';
      return isPlain ? value : this.show(value, MAX_VALUE_TEXT).text;
    });
  }

  private keysOf(cause: Cause, tree: CompiledTree): (Key | undefined)[] {
    const known = this.keysByCause.get(cause);
    if (known?.tree === tree) return known.keys;
    const space = tree.at(cause.path ?? '')?.space;
    const keys = (cause.keys ?? []).map((name) => space?.keys.get(name));
    this.keysByCause.set(cause, { tree, keys });
    return keys;
  }
}
