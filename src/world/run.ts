import { Observable } from 'rxjs';
import type { LifecycleEvent } from '../api/events.js';
import type { Node } from '../api/nodes.js';
import type { SpawnOptions, Tree, WithSelf, World } from '../api/world.js';
import { connectAll } from '../blackboard/board.js';
import type { Sensors, Values } from '../api/blackboard.js';
import { NodeState } from '../runtime/flags.js';
import { post } from '../runtime/settle.js';
import { checkOptions } from '../support/checks.js';
import { defineTree } from '../tree/compile.js';
import { CompiledTree } from '../tree/compiled-tree.js';
import { checkNode } from '../tree/definition.js';
import type { LiveAgent } from './agent.js';
import { agentEvents } from './event-streams.js';
import { createWorld } from './world.js';

/** The options of `spawn`, and where and with which sensors to run. */
export interface RunOptions<B, S> extends Omit<SpawnOptions<B, S>, 'start'> {
  /** Default: a real-time world of its own, destroyed with the agent. */
  world?: World;
  /** Connected to their keys before the tree starts. */
  sensors?: Sensors<B>;
}

/**
 * A tree or any node as a cold stream: subscribing spawns an agent, its root's `done` completes, and
 * unsubscribing stops it gracefully. A bare node has the keys that `blackboard`, `sensors` and `shared` name.
 */
export function run<B, S = unknown>(
  tree: Tree<B, S> | Node<B, S>,
  ...options: WithSelf<NoInfer<RunOptions<B, S>>, NoInfer<S>>
): Observable<LifecycleEvent>;
export function run(
  what: Tree<Values> | Node<Values>,
  options: RunOptions<Values, unknown> = {},
): Observable<LifecycleEvent> {
  checkOptions('run', options, ['id', 'blackboard', 'shared', 'self', 'evaluation', 'world', 'sensors']);
  const { world: given, sensors = {}, ...spawnOptions } = options;
  let tree = what as Tree<Values>;
  if (!(what instanceof CompiledTree)) {
    const names = [sensors, ...(options.shared ?? []).map((board) => board.values)].flatMap(Object.keys);
    const defaults = { ...Object.fromEntries(names.map((name) => [name, undefined])), ...options.blackboard };
    tree = defineTree<Values>(defaults, checkNode('run: the first argument', what));
    // As defaults, the values are copied for each subscriber.
    spawnOptions.blackboard = undefined;
  }

  return new Observable((subscriber) => {
    const world = given ?? createWorld();
    const agent = world.spawn(tree, { ...spawnOptions, start: false }) as LiveAgent;
    const dispose = () => (given ? agent : world).destroy();
    // A reload that replaces the root starts the new one straight after the old one's `done`.
    const disposeIfOver = () => post(agent, () => agent.flagsOf(agent.tree.root) !== 0 || dispose());
    subscriber.add(() => agent.stopThen(dispose));
    agent.events$.subscribe(subscriber);
    new Observable(
      agentEvents(agent, { states: 1 << NodeState.Done, accepts: (node) => !node.parent }),
    ).subscribe(disposeIfOver);
    connectAll(agent.blackboard, sensors);
    agent.start();
  });
}
