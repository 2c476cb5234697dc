import * as bt from 'rx-behavior-tree';
import { stepsAdapter } from './steps.js';

/** No script: a composite with fixed children, which asks a generator for the next one. */
export const adapter = stepsAdapter((children) => {
  const indexes = [...children.keys()];
  function* steps() {
    for (const index of indexes) yield index;
  }
  const runNext = (n: bt.Scope<unknown, unknown, ReturnType<typeof steps>>) => {
    const { done, value } = n.memory.next();
    if (done) n.finish(bt.SUCCESS);
    else n.run(value);
  };
  return bt.defineNode({
    kind: 'generator',
    children,
    memory: steps,
    start: runNext,
    onChild: runNext,
  });
});
