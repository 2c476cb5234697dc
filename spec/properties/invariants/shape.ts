import type * as bt from 'rx-behavior-tree';
import { ensure, type Invariant } from './invariant.js';

const NEXT: Record<bt.State, bt.State[]> = {
  none: ['initializing'],
  initializing: ['running', 'suspending', 'stopping'],
  running: ['suspending', 'stopping'],
  suspending: ['suspended'],
  suspended: ['resuming', 'stopping'],
  resuming: ['running', 'suspending', 'stopping'],
  stopping: ['done'],
  done: ['initializing'],
};

/** Events follow the transition table, in order of time, and only `done` has an outcome. */
export const eventShape: Invariant = (view) => {
  let latest = 0;
  let isChanged = false;
  return {
    event({ state, outcome, time }, node, turn) {
      const from = view.state(node);
      const forced = from === 'suspending' && state === 'stopping' && view.cutShort(node, turn);
      ensure(forced || NEXT[from].includes(state), () => `${node.name} went ${from} -> ${state}`);
      ensure(
        (state === 'done') === (outcome !== undefined),
        () => `${node.name} is ${state} with outcome ${outcome}`,
      );
      ensure(time >= latest, () => `time went back from ${latest} to ${time}`);
      latest = time;
    },
    settled({ input, after }) {
      isChanged ||= input.do === 'reload' || input.do === 'restore';
      const heard = view.state(view.root);
      // A root that a reload has put in place of an idle one has never run.
      const isNew = after.root === 'none' && heard === 'done' && isChanged;
      ensure(after.root === heard || isNew, () => `the agent is ${after.root}, its events say ${heard}`);
    },
  };
};
