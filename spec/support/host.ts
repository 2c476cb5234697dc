import * as bt from 'rx-behavior-tree';

/** A host whose time moves only when work spends it, and whose one timer is fired by hand. */
export function host(options?) {
  const state = { time: 0, due: Infinity, fire: () => {} };
  const clock: any = {
    now: () => state.time,
    schedule(work, delay) {
      Object.assign(state, { due: state.time + delay, fire: work });
      return { unsubscribe() {} };
    },
  };
  /** Fires the timer, and returns how long that kept the host busy. */
  const wake = () => {
    const start = (state.time = Math.max(state.time, state.due));
    state.fire();
    return state.time - start;
  };
  return { state, wake, world: bt.createWorld({ clock, ...options }) };
}
