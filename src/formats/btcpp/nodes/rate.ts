import { builtIn } from '../../../internal.js';
import type { Values } from '../../../internal.js';
import { REACHED } from './pipeline.js';
import type { Call, Part, Setting } from './status.js';

/** Nav2: as child number `stage` of a pipeline, waits one period before each run of its child but the first. */
export function rate(
  name: string | undefined,
  hz: Setting<number>,
  stage: number | undefined,
  child: Part,
): Part {
  const pauseIfRerun = (n: Call<undefined>) => {
    const isRerun = (n.values[REACHED] as number) > stage!;
    if (isRerun) n.wake(1000 / hz(n.values));
    return isRerun;
  };
  const node = builtIn<Values>({
    kind: 'rate',
    name,
    children: [child.node],
    start(n) {
      if (stage === undefined || !pauseIfRerun(n)) n.run(0);
    },
    onWake: (n) => n.run(0),
  });
  return { node, canSkip: child.canSkip, isPaced: stage !== undefined };
}
