import { FAILURE } from '../../../index.js';
import { builtIn } from '../../../internal.js';
import type { Values } from '../../../internal.js';
import { REACHED } from './pipeline.js';
import { over } from './status.js';
import type { Call, Part, Setting } from './status.js';

const isRerun = (n: Call<undefined>, stage: number | undefined) =>
  stage !== undefined && (n.values[REACHED] as number) > stage;

/** Nav2: as child number `stage` of a pipeline, fails in place of any run of its child but the first. */
export function singleTrigger(name: string | undefined, stage: number | undefined, child: Part): Part {
  const node = builtIn<Values>({
    kind: 'singleTrigger',
    name,
    children: [child.node],
    start: (n) => (isRerun(n, stage) ? n.finish(FAILURE) : n.run(0)),
  });
  return over([child], node);
}

/** Nav2: as child number `stage` of a pipeline, waits one period before each run of its child but the first. */
export function rate(
  name: string | undefined,
  hz: Setting<number>,
  stage: number | undefined,
  child: Part,
): Part {
  const pauseIfRerun = (n: Call<undefined>) => {
    if (isRerun(n, stage)) n.wake(1000 / hz(n.values));
    return isRerun(n, stage);
  };
  const node = builtIn<Values>({
    kind: 'rate',
    name,
    children: [child.node],
    start(n) {
      if (!pauseIfRerun(n)) n.run(0);
    },
    onWake: (n) => n.run(0),
  });
  return { node, canSkip: child.canSkip, isPaced: stage !== undefined };
}
