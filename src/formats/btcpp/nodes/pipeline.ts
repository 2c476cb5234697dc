import { FAILURE, SUCCESS } from '../../../index.js';
import { builtIn } from '../../../internal.js';
import type { Values } from '../../../internal.js';
import { forecast, nodesOf, SKIPPED } from './status.js';
import type { Call, Part } from './status.js';

/** A pipeline's own key: the index of the furthest child that it has run. */
export const REACHED = '(reached)';

interface Memory {
  /** The children before the furthest that are at rest. */
  resting: number[];
  allSkipped: boolean;
}

/** Nav2: a sequence that keeps running its earlier children again while a later one runs. */
export function pipeline(name: string | undefined, children: readonly Part[]): Part {
  /** A child whose guards foretell its status is only watched. The others run each frame, or at their own pace. */
  const tend = (n: Call<Memory>, isFrame: boolean) => {
    n.memory.resting = n.memory.resting.filter((index) => {
      const status = forecast(n, index);
      if (status === FAILURE) n.finish(FAILURE);
      if (status !== undefined) return true;
      const mayRun = isFrame || children[index]!.isPaced;
      if (mayRun) n.run(index);
      else if (!n.isWaking) n.wake('frame');
      return !mayRun;
    });
  };
  const node = builtIn<Values, unknown, Memory>({
    kind: 'pipeline',
    name,
    children: nodesOf(children),
    skips: true,
    keys: { own: { [REACHED]: 0 } },
    // Time passes between one run of a child and the next.
    finite: true,
    wakesFirst: true,
    memory: () => ({ resting: [], allSkipped: true }),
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
      tend(n, false);
    },
    onChange: (n) => tend(n, false),
    onWake: (n) => tend(n, true),
  });
  return { node, canSkip: children.every((child) => child.canSkip) };
}
