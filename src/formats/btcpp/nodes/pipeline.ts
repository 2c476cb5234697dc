import { FAILURE, SUCCESS } from '../../../index.js';
import { builtIn } from '../../../internal.js';
import type { Values } from '../../../internal.js';
import { forecast, nodesOf, SKIPPED } from './status.js';
import type { Call, Calls, Part } from './status.js';

/** A pipeline's own key: the index of the furthest child that it has run. */
export const REACHED = '(reached)';

interface Memory {
  /** The children before the furthest that are at rest. */
  resting: number[];
  allSkipped: boolean;
}

/** Runs the children again that are at rest. One whose guards foretell its status is only watched. */
function tend(n: Call<Memory>, children: readonly Part[], isFrame: boolean): void {
  n.memory.resting = n.memory.resting.filter((index) => {
    const status = forecast(n, index);
    if (status === FAILURE) n.finish(FAILURE);
    if (status !== undefined) return true;
    const mayRun = isFrame || children[index]!.isPaced;
    if (mayRun) n.run(index);
    else if (!n.isWaking) n.wake('frame');
    return !mayRun;
  });
}

/** A node whose children, once they have succeeded, run again each frame or at their own pace. */
function rerunning(kind: string, name: string | undefined, children: readonly Part[], calls: Calls<Memory>) {
  return builtIn<Values, unknown, Memory>({
    kind,
    name,
    children: nodesOf(children),
    skips: true,
    keys: { own: { [REACHED]: 0 } },
    // Time passes between one run of a child and the next.
    finite: true,
    wakesFirst: true,
    memory: () => ({ resting: [], allSkipped: true }),
    onChange: (n) => tend(n, children, false),
    onWake: (n) => tend(n, children, true),
    ...calls,
  });
}

/** Nav2: a sequence that keeps running its earlier children again while a later one runs. */
export function pipeline(name: string | undefined, children: readonly Part[]): Part {
  const node = rerunning('pipeline', name, children, {
    onOutcome({ memory }, index, status) {
      memory.allSkipped &&= status === SKIPPED;
      if (status === FAILURE) return FAILURE;
      if (index === children.length - 1) return memory.allSkipped ? SKIPPED : SUCCESS;
    },
    onChild(n, index) {
      n.memory.resting.push(index);
      if (index === n.values[REACHED]) {
        n.blackboard.set(REACHED, index + 1);
        n.run(index + 1);
      }
      tend(n, children, false);
    },
  });
  return { node, canSkip: children.every((child) => child.canSkip) };
}

/** Nav2: runs all its children side by side and again, until one fails or all have succeeded within one frame. */
export function nonblocking(name: string | undefined, children: readonly Part[]): Part {
  const node = rerunning('nonblockingSequence', name, children, {
    start: (n) => children.forEach((_, index) => n.run(index)),
    onOutcome: (_n, _index, status) => (status === FAILURE ? FAILURE : undefined),
    onChild(n, index) {
      if (n.memory.resting.push(index) === children.length) return n.finish(SUCCESS);
      n.blackboard.set(REACHED, Math.max(index + 1, n.values[REACHED] as number));
      tend(n, children, false);
    },
  });
  return { node };
}
