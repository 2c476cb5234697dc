import * as bt from 'rx-behavior-tree';
import { of } from 'rxjs';
import { defaults, exactly, flee, idle } from './fixtures.js';

// A hook returns any kind of work.
bt.action({
  init: () => {},
  run: () => bt.RUNNING,
  stop: async () => 1,
  suspend: () => of(1),
  resume: () => true,
});
// @ts-expect-error a misspelt status is no work
bt.action(() => 'sucess');

// `memory` types the hooks beside it.
bt.action({ memory: () => ({ n: 0 }), run: (ctx) => exactly<{ n: number }>()(ctx.memory) });
bt.defineTree(
  defaults,
  bt.selector([
    idle,
    bt.action({ memory: () => ({ n: 0 }), run: (ctx) => ctx.memory.n++ > ctx.blackboard.get('x') }),
  ]),
);

// @ts-expect-error a number is no child
bt.sequence([flee, 3]);
// @ts-expect-error a node function that was not called is no child
bt.sequence([flee, bt.wait]);
// @ts-expect-error a misspelt phase
bt.lifecycle({ inti: flee });
// @ts-expect-error a misspelt hook
bt.action({ inti: () => {} });
// @ts-expect-error an unknown way to pre-empt
bt.selector([idle], { preempt: 'pause' });
// @ts-expect-error a range has two ends
bt.wait([1, 2, 3]);
