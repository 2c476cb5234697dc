import { kindOf } from '../kinds.js';
import { holds } from '../parts/guard.js';
import { FRAME, nodesOf, type NodeSpec } from '../scenario.js';
import { ensure, type Invariant } from './invariant.js';

/** In a settled world, a parent that waits has a child to wait for. */
export const noIdleParent: Invariant = (view) => {
  const { evaluation } = view.scenario.setup;
  const longestYield = FRAME + (typeof evaluation === 'number' ? evaluation : 0);
  const lastEvent = new Map<NodeSpec | undefined, number>();
  let isReloading = false;
  return {
    event({ time }, node) {
      lastEvent.set(node, time).set(view.parent(node), time);
    },
    settled({ input, after }) {
      // New nodes start only once all of the removed ones have stopped.
      isReloading ||= input.do === 'reload';
      isReloading &&= view.nodes.some((node) => view.is(node, 'stopping', 'suspending'));
      if (input.do === 'stall') lastEvent.forEach((_, node) => lastEvent.set(node, after.time));
      if (isReloading) return;
      for (const node of view.nodes) {
        const { children, sleeps, yields } = kindOf(node);
        if (children === 'none' || !view.busy(node)) continue;
        const rests = sleeps || (yields && after.time - lastEvent.get(node)! <= longestYield);
        ensure(
          (rests && view.is(node, 'running')) || node.children.some((child) => view.busy(child)),
          () => `${node.name} is ${view.state(node)} with no child to wait for`,
        );
      }
    },
  };
};

/** A stop ends in `done` and resolves its promise; `destroy` does so at once. */
export const stopsEnd: Invariant = (view) => ({
  settled({ input, after }) {
    const done = view.idle(view.root);
    const fault = (text: string) => () => `the tree is ${after.root}, but ${text}`;
    if (after.destroyed) ensure(done, fault('the agent is destroyed'));
    if (input.do === 'expect done') ensure(done, fault('every stop deadline has passed'));
    if (done) ensure(after.pendingStops === 0, fault('stop() has not resolved'));
  },
});

/** In a settled world, no `when` or `ifElse` runs against its guard, and no selector ignores a ready branch. */
export const guardsObeyed: Invariant = (view) => {
  const started = new Set<NodeSpec>();
  const running = (node?: NodeSpec): boolean =>
    !node || (view.is(node, 'running') && running(view.parent(node)));
  return {
    event({ state }, node) {
      if (state !== 'initializing') return;
      started.add(node);
      for (const child of node.children) started.delete(child);
    },
    settled({ after: { values } }) {
      // On a period, guards wait for the agent's turn.
      if (typeof view.scenario.setup.evaluation === 'number') return;
      // Inside a scope, keys mean something else.
      const truth = (node: NodeSpec) =>
        view.ancestors(node).some(({ kind }) => kind === 'scope') ? undefined : holds(node.options, values);
      const open = (node: NodeSpec) =>
        node.kind === 'when' && !('until' in node.options) ? truth(node) : undefined;
      for (const node of view.nodes.filter(running)) {
        const child = node.children.find((it) => view.is(it, 'initializing', 'running', 'resuming'));
        // A node that is stopping may have decided its ancestors' outcomes, and those stand.
        if (!child || nodesOf(child).some((it) => view.is(it, 'stopping'))) continue;
        ensure(open(node) !== false, () => `${node.name} runs on although its guard is false`);
        if ('reactive' in node.options) continue;
        if (node.kind === 'ifElse')
          ensure(
            truth(node) !== (child.role !== 'then'),
            () => `${child.name} runs on against the guard of ${node.name}`,
          );
        if (node.kind !== 'selector') continue;
        // A branch that has run may be passed over for having failed; an action adds no entry guard.
        const ready = node.children
          .slice(0, node.children.indexOf(child))
          .find((it) => !started.has(it) && open(it) && it.children[0]?.kind === 'action');
        ensure(!ready, () => `${child.name} runs on although ${ready!.name} is ready`);
      }
    },
  };
};
