import { defineNode } from '../../../index.js';
import type { Values } from '../../../internal.js';
import { REACHED } from './pipeline.js';
import type { Outside, Part, Setting } from './status.js';

/** Nav2: as child number `stage` of a pipeline, waits one period before each run of its child but the first. */
export function rate(
  name: string | undefined,
  hz: Setting<number>,
  stage: number | undefined,
  child: Part,
): Part {
  const pauseIfRerun = (outside: Outside) => {
    const isRerun = (outside.values[REACHED] as number) > stage!;
    if (isRerun) outside.wake(1000 / hz(outside.values));
    return isRerun;
  };
  const node = defineNode<Values>({
    kind: 'rate',
    name,
    pure: true,
    children: [child.node],
    start(n) {
      if (stage === undefined || !n.effect(pauseIfRerun)) n.run(0);
    },
    onWake: (n) => n.run(0),
  });
  return { node, canSkip: child.canSkip, isPaced: stage !== undefined };
}
