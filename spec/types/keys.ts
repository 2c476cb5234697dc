import * as bt from 'rx-behavior-tree';
import { defaults, exactly, far, flee, idle, low, walk } from './fixtures.js';

// The defaults type the inline functions below them, at any depth.
bt.defineTree(defaults, bt.selector([flee, idle, bt.when((bb) => bb.x > 1, idle)]));
bt.defineTree(
  defaults,
  bt.selector([flee, bt.sequence([idle, bt.when((bb) => exactly<number>()(bb.x), far)])]),
);
bt.defineTree(
  { health: 1, x: 2 },
  bt.selector([flee, far, bt.timeout((bb) => bb.x, flee), bt.retry(idle, { delay: (bb) => bb.x })], {
    preempt: (_outgoing, _incoming, bb) => (bb.x ? 'stop' : 'suspend'),
  }),
);
bt.defineTree(
  defaults,
  bt.when(
    low,
    bt.action((ctx) => ctx.blackboard.set('x', 1)),
  ),
);
bt.defineTree(
  defaults,
  bt.lifecycle({ init: flee, run: bt.when((bb) => bb.x, idle), stop: far, suspend: walk }),
);
bt.defineTree(
  defaults,
  bt.forever(
    bt.invert(
      bt.repeat(
        bt.cooldown(
          (bb) => bb.x,
          bt.waitUntil((bb) => exactly<number>()(bb.x)),
        ),
      ),
    ),
  ),
);
// @ts-expect-error a guard reads an unknown key
bt.defineTree(defaults, bt.selector([flee, bt.when((bb) => bb.y, idle)]));
// @ts-expect-error a hook writes an unknown key
bt.defineTree(defaults, bt.selector([flee, bt.action((ctx) => ctx.blackboard.set('y', 1))]));
// @ts-expect-error a hook writes the wrong type
bt.defineTree(defaults, bt.selector([flee, bt.action((ctx) => ctx.blackboard.set('x', 'a'))]));
bt.defineTree(
  defaults,
  // @ts-expect-error a guard writes
  bt.condition((bb) => (bb.x = 1)),
);

// Children may be computed, or absent.
bt.defineTree(defaults, bt.sequence([...[1, 2].map((n) => bt.wait(n)), flee, bt.condition((bb) => bb.x)]));
bt.defineTree(defaults, bt.sequence([1, 2].map((n) => bt.when((bb) => bb.x > n, flee))));
bt.defineTree(defaults, bt.sequence([]));

// A node written on its own needs the keys of all its parts.
const both = bt.sequence([flee, far, idle]);
const guarded = bt.when(low, far);
const phases = bt.lifecycle({ init: flee, stop: far });
bt.defineTree(defaults, both);
bt.defineTree(defaults, guarded);
bt.defineTree(defaults, phases);
// @ts-expect-error x is missing
bt.defineTree({ health: 1 }, both);
// @ts-expect-error x is missing, two levels down
bt.defineTree({ health: 1 }, bt.selector([idle, bt.sequence([flee, far])]));
// @ts-expect-error x is missing, in a phase
bt.defineTree({ health: 1 }, phases);
// @ts-expect-error health is missing, in a named guard
bt.defineTree({ x: 1 }, bt.selector([idle, bt.when(low, far)]));
// @ts-expect-error health has the wrong type
bt.defineTree({ health: 'a', x: 1 }, guarded);
// @ts-expect-error two children disagree about x
bt.defineTree(defaults, bt.sequence([far, bt.condition((bb: { x: string }) => bb.x)]));
// @ts-expect-error the annotation leaves out x
const _narrow: bt.Node<{ health: number }> = bt.sequence([flee, far]);
// @ts-expect-error the type argument leaves out x
bt.sequence<{ health: number }>([flee, far]);

// Outside a tree, the children type their parent's functions.
bt.when((bb) => bb.health > 1, flee);
bt.timeout((bb) => bb.health, flee);
bt.selector([flee, far], { preempt: (_outgoing, _incoming, bb) => (bb.x > bb.health ? 'stop' : 'suspend') });

// A helper can be generic over the tree that it is used in.
function _whenFar<B extends { x: number }, S>(node: bt.Node<B, S>): bt.Node<B, S> {
  return bt.sequence([far, node, bt.when((bb) => bb.x, node)]);
}
