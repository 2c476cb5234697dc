import type { NodeSpec } from '../scenario.js';
import { ensure, type Invariant } from './invariant.js';

/** In an action, `init` and `stop` take turns, and its other hooks are called only between them. */
export const hookPairing: Invariant = (view) => {
  const owing = new Set<NodeSpec>();
  return {
    entry(entry) {
      if (entry.type !== 'began') return;
      const node = view.node(entry.node);
      if (!('init' in node.options && 'stop' in node.options)) return;
      ensure(
        owing.has(node) === (entry.phase !== 'init'),
        () => `${node.name} began ${entry.phase} with ${owing.has(node) ? 'a' : 'no'} stop owed`,
      );
      if (entry.phase === 'init') owing.add(node);
      if (entry.phase === 'stop') owing.delete(node);
    },
    lost: (node) => owing.delete(node),
    settled() {
      for (const node of owing) ensure(!view.idle(node), () => `${node.name} never ran its stop`);
    },
  };
};

/** The same for init and stop subtrees, but for `destroy` and missed deadlines, which may skip one. */
export const subtreePairing: Invariant = (view) => {
  const owing = new Set<NodeSpec>();
  const has = (node: NodeSpec, role: string) => node.children.some((it) => it.role === role);
  return {
    event({ state }, node, turn) {
      if (state === 'done' && owing.delete(node)) {
        ensure(view.cutShort(node, turn), () => `${node.name} never ran its stop subtree`);
      }
      const parent = view.parent(node);
      if (state !== 'initializing' || !parent || !has(parent, 'init') || !has(parent, 'stop')) return;
      ensure(
        owing.has(parent) === (node.role !== 'init'),
        () => `${parent.name} began ${node.role} with ${owing.has(parent) ? 'a' : 'no'} stop owed`,
      );
      if (node.role === 'init') owing.add(parent);
      if (node.role === 'stop') owing.delete(parent);
    },
  };
};

/** An action runs only after its own `init` succeeded, and succeeds only if its own `run` did. */
export const ownResults: Invariant = (view) => {
  const initializing = new Set<string>();
  const ran = new Set<string>();
  return {
    entry(entry, turn) {
      if (entry.type === 'succeeded' && entry.phase === 'run') ran.add(entry.node);
      // In a stop subtree that is run at once, no work is waited for.
      const node = 'node' in entry && entry.node ? view.node(entry.node) : undefined;
      const isInStop = node && [node, ...view.ancestors(node)].some(({ role }) => role === 'stop');
      if (isInStop && view.cutShort(node, turn)) return void initializing.delete(node.name);
      if (entry.type === 'began' && entry.phase === 'init') initializing.add(entry.node);
      if (entry.type === 'succeeded' && entry.phase === 'init') initializing.delete(entry.node);
      if (entry.type === 'began' && entry.phase === 'run') {
        ensure(!initializing.has(entry.node), () => `${entry.node} ran before its init succeeded`);
      }
      if (entry.type === 'event' && entry.state === 'done') {
        const earned = ran.delete(entry.node) || view.node(entry.node).kind !== 'action';
        ensure(earned || entry.outcome !== 'success', () => `${entry.node} succeeded, its run did not`);
      }
    },
  };
};
