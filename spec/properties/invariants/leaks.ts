import type { Held } from '../trace.js';
import { ensure, type Invariant } from './invariant.js';

/** Work is held only while its node is busy, and guards only while the tree is alive. */
export const noSubscriptionLeft: Invariant = (view) => {
  // `stop` work that is called but not waited for may finish its promise in peace.
  const abandoned = new Set<Held>();
  function allowed({ node: name, use }: Held): boolean {
    const node = view.node(name);
    if (use === 'guard') return !view.idle(view.root);
    if (use === 'stream') return !view.idle(node);
    if (use === 'run') return view.is(node, 'running');
    const cleansUp = use === 'stop' || use === 'suspend';
    return cleansUp ? view.is(node, 'stopping', 'suspending') : view.is(node, 'initializing', 'resuming');
  }
  return {
    settled(turn) {
      for (const held of turn.after.held) {
        const node = view.node(held.node);
        const isStop =
          held.use === 'stop' || [node, ...view.ancestors(node)].some(({ role }) => role === 'stop');
        if (held.promise && isStop && view.cutShort(node, turn)) abandoned.add(held);
        if (abandoned.has(held)) continue;
        const state = view.state(node);
        ensure(allowed(held), () => `${held.node} is ${state} and still holds its ${held.use}`);
      }
    },
  };
};

/** The world holds at most one host timer, and none once the tree is done. */
export const noTimerLeft: Invariant = (view) => ({
  settled({ after: { hostTimers, root } }) {
    const most = view.idle(view.root) ? 0 : 1;
    ensure(hostTimers <= most, () => `${hostTimers} host timers while the tree is ${root}`);
  },
});

/** No hook of a node is called while it is done or suspended. */
export const noWorkAtRest: Invariant = (view) => ({
  entry(entry, { entries }) {
    if (entry.type !== 'began' && entry.type !== 'continued') return;
    const node = view.node(entry.node);
    // Events are queued, so a hook can be called before the event that announces it is heard.
    ensure(
      view.busy(node) || entries.some((it) => it.type === 'event' && it.node === node.name),
      () => `${node.name} is ${view.state(node)}, yet its ${entry.phase} was called`,
    );
  },
});
