import type { Key } from '../blackboard/keys.js';
import type { SharedStore } from '../blackboard/shared.js';
import { StoreFlag } from '../blackboard/store.js';
import type { Store } from '../blackboard/store.js';
import { watchdogsOf } from '../blackboard/watchdog.js';
import { AgentFlag } from '../runtime/agent-flags.js';
import { openNodes } from '../runtime/children.js';
import { NodeState, stateOf } from '../runtime/flags.js';
import { withMounted } from '../runtime/with-mounted.js';
import { allScriptsOf } from '../runtime/work/scripts.js';
import { taskOf } from '../runtime/work/task.js';
import { isSame } from '../support/values.js';
import type { CompiledTree } from '../tree/compiled-tree.js';
import { dispose } from '../world/agent.js';
import type { LiveAgent } from '../world/agent.js';
import type { WorldEngine } from '../world/world-engine.js';
import { detach } from './detach.js';
import type { AgentRecord, BoardRecord, WorldRecord } from './records.js';

/** Empties a world so that saved data can be loaded into it, and keeps the objects that its users may hold. */
export class Rewind {
  /** The world's existing agents by id, and its boards by name. */
  private readonly agents = new Map<string, LiveAgent>();
  private readonly boards = new Map<string, SharedStore>();
  private readonly all: LiveAgent[];
  private readonly unmatched = new Set<Store>();
  /** What the subscribers of each key last saw. */
  private readonly seen: [Store, id: string, value: unknown][] = [];

  constructor(private readonly engine: WorldEngine) {
    this.all = engine.allAgents;
    for (const agent of this.all) if (!this.agents.has(agent.id)) this.agents.set(agent.id, agent);
    for (const board of engine.boards) this.boards.set(board.name, board as SharedStore);
  }

  agent(id: string): LiveAgent | undefined {
    return this.agents.get(id);
  }

  /** Cancels all work, with no `stop`, and sets the clock and the counters. */
  clear(saved: WorldRecord, time: number): void {
    const { engine } = this;
    const { clock } = engine;
    engine.changeLog?.reset('the world has been set to another state');
    // An agent that had already finished before the save is left alone.
    const savedIds = this.all.length > engine.agents.size && new Set(saved.agents.map(({ id }) => id));
    const agents = this.all.filter(
      (agent) =>
        agent.isListed ||
        agent.serial >= saved.made.stores ||
        (savedIds && savedIds.has(agent.id)) ||
        agent.flagsOf(agent.tree.root) !== 0,
    );
    // Writes made by a teardown must not wake any agent.
    const all = agents.flatMap((agent) => (agent.flags & AgentFlag.HasScripts ? withMounted(agent) : agent));
    for (const agent of all) agent.flags |= AgentFlag.Queued;
    for (const agent of all) cancelWork(agent);
    for (const agent of all) detach(agent);
    for (const agent of all) if (agent.top !== agent) agent.close();
    for (const store of [...agents, ...engine.boards]) this.release(store, time - clock.now);
    for (const agent of agents) this.unlist(agent);

    clock.timers.made = Math.max(saved.made.timers, clock.timers.size > 0 ? clock.timers.made : 0);
    clock.setTo(time);
    engine.realTime?.rejoin();
    engine.serials = saved.made.stores;
    engine.agents.idsMade = saved.made.ids;
    engine.audited.clear();
  }

  /** The board with a saved one's name, if the world has one. */
  takeBoard({ name, serial }: BoardRecord): SharedStore | undefined {
    const board = this.boards.get(name);
    if (board === undefined || !this.unmatched.delete(board)) return undefined;
    board.serial = serial;
    return board;
  }

  /** The agent with a saved one's id, made blank, if the world has one. */
  takeAgent({ id, serial }: AgentRecord, tree: CompiledTree, self: unknown): LiveAgent | undefined {
    const agent = this.agents.get(id);
    if (agent === undefined || !this.unmatched.delete(agent)) return undefined;
    // Its sensors and subscribers hold the keys of the tree that it had.
    const indirect = tree === agent.tree ? agent.flags & StoreFlag.Indirect : StoreFlag.Indirect;
    agent.flags = indirect | (agent.flags & AgentFlag.Metered);
    agent.serial = serial;
    agent.self = self;
    agent.switchTo(tree);
    return agent;
  }

  /** Destroys what the data does not have, and tells subscribers of the values that have changed. */
  finish(): void {
    for (const store of this.unmatched) {
      if ('tree' in store) dispose(store as LiveAgent);
      else (store as SharedStore).blackboard.destroy();
    }
    for (const [store, id, value] of this.seen) {
      const key = store.closed ? undefined : store.keyById(id);
      if (key) emitIfChanged(store, key, value);
    }
    // Release callers that wait for a stop which the rewind has undone, or they would wait forever.
    for (const agent of this.all)
      if (agent.extras?.onDone && stateOf(agent.flagsOf(agent.tree.root)) !== NodeState.Stopping)
        for (const callback of agent.extras.onDone.splice(0)) callback();
  }

  private release(store: Store, shift: number): void {
    this.unmatched.add(store);
    for (const id of store.attachments?.observers?.keys() ?? []) {
      const key = store.keyById(id);
      this.seen.push([store, id, key && store.read(key)]);
    }
    for (const watchdog of watchdogsOf(store)) {
      if (!watchdog.isConnected) watchdog.remove();
      else if (watchdog.heardAt !== undefined) watchdog.heardAt += shift;
    }
  }

  private unlist(agent: LiveAgent): void {
    const { extras } = agent;
    if (agent.isListed) this.engine.agents.remove(agent);
    agent.flags = (agent.flags & (StoreFlag.Indirect | AgentFlag.Metered)) | AgentFlag.Unlisted;
    agent.dirty = agent.written = agent.changes = agent.generator = undefined;
    agent.setFlags(agent.tree.root, 0);
    if (extras)
      Object.assign(extras, {
        evaluation: 'events',
        commands: undefined,
        reload: undefined,
        turn: undefined,
        time: undefined,
        keptByName: undefined,
        keptByNode: undefined,
      });
  }
}

function cancelWork(agent: LiveAgent): void {
  for (const script of allScriptsOf(agent)) script.discard();
  for (const node of openNodes(agent)) taskOf(agent, node)?.cancel();
}

function emitIfChanged(store: Store, key: Key, before: unknown): void {
  store.follow(key);
  if (!isSame(store.read(key), before)) store.attach().tell(key, 'set');
}
