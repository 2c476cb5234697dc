import * as bt from 'rx-behavior-tree';
import { of } from 'rxjs';
import { defaults, exactly, far, flee, idle, say, walk } from './fixtures.js';
import type { Keys, Talker, Walker } from './fixtures.js';

const inline = { ...defaults, mode: 'calm', stops: [1, 2], names: ['a'] };

// Lambdas get the keys of the tree, at any depth.
bt.defineTree(
  inline,
  bt.race([
    bt.waitAll([bt.condition((bb) => exactly<number>()(bb.x)), idle]),
    bt.utility(
      [
        { score: (bb) => bb.health, node: bt.action((ctx) => exactly<number>()(ctx.blackboard.get('x'))) },
        { score: of(1), node: flee },
        { score: 0.1, node: idle },
      ],
      { preempt: (_out, _in, bb) => (exactly<string>()(bb.mode) ? 'stop' : 'suspend') },
    ),
    bt.randomChoice([idle, { weight: (bb) => bb.x, node: bt.condition((bb) => exactly<number>()(bb.x)) }]),
    bt.randomSequence([far, bt.randomSelector([flee, bt.condition((bb) => exactly<number>()(bb.x))])]),
    bt.match(
      (bb) => bb.mode,
      { calm: bt.condition((bb) => exactly<number>()(bb.x)), afraid: flee, lost: far },
      { otherwise: bt.condition((bb) => exactly<number>()(bb.x)) },
    ),
    bt.ifElse(
      (bb) => exactly<number>()(bb.x),
      flee,
      bt.condition((bb) => exactly<number>()(bb.x)),
    ),
    bt.forceSuccess(
      bt.forceFailure(
        bt.once(
          bt.atMost(
            2,
            bt.condition((bb) => exactly<number>()(bb.x)),
          ),
        ),
      ),
    ),
    bt.delay(
      (bb) => bb.x,
      bt.chance((bb) => bb.health, flee),
    ),
    bt.forEach(
      'stops',
      bt.condition((bb) => exactly<number>()(bb.x)),
      { into: 'x' },
    ),
    bt.forEach((bb) => bb.stops.slice(1), far, { into: 'x' }),
    bt.service(100, (ctx) => exactly<number>()(ctx.blackboard.get('x')), flee),
    bt.service(
      100,
      far,
      bt.condition((bb) => exactly<number>()(bb.x)),
    ),
  ]),
);

// A parent needs what all of its children need.
export const mixed = {
  race: bt.race([flee, far, walk, say]),
  waitAll: bt.waitAll([flee, far, walk, say]),
  utility: bt.utility([
    { score: 1, node: flee },
    { score: 1, node: far },
    { score: 1, node: walk },
    { score: 1, node: say },
  ]),
  randomChoice: bt.randomChoice([flee, { weight: 2, node: far }, walk, { weight: 2, node: say }]),
  match: bt.match(of('a'), { a: flee, b: far, c: walk }, { otherwise: say }),
  ifElse: bt.ifElse(of(true), bt.sequence([flee, walk]), bt.sequence([far, say])),
  service: bt.service(1, bt.sequence([flee, walk]), bt.sequence([far, say])),
};
type Needing<B, S> = {
  [K in keyof typeof mixed]: (typeof mixed)[K] extends bt.Node<B, S> ? K : never;
}[keyof typeof mixed];
declare function accepted<B, S>(): Needing<B, S>[];
exactly<(keyof typeof mixed)[]>()(accepted<Keys, Walker & Talker>());
exactly<never[]>()(accepted<{ x: number }, Walker & Talker>());
exactly<never[]>()(accepted<{ health: number }, Walker & Talker>());
exactly<never[]>()(accepted<Keys, Walker>());
exactly<never[]>()(accepted<Keys, Talker>());

// @ts-expect-error a score is a number
bt.defineTree(inline, bt.utility([{ score: (bb) => bb.mode, node: idle }]));
// @ts-expect-error a branch needs a score
bt.utility([idle]);
bt.defineTree(
  inline,
  // @ts-expect-error an array names no case
  bt.match((bb) => bb.stops, { a: idle }),
);
// @ts-expect-error a case is a node
bt.match(of('a'), { a: 3 });
// @ts-expect-error an unknown list
bt.defineTree(inline, bt.forEach('stop', idle, { into: 'x' }));
// @ts-expect-error an unknown key for the item
bt.defineTree(inline, bt.forEach('stops', idle, { into: 'y' }));
// @ts-expect-error a number is no list
bt.defineTree(inline, bt.forEach('health', idle, { into: 'x' }));
// @ts-expect-error the items do not fit the key
bt.defineTree(inline, bt.forEach('names', idle, { into: 'x' }));
bt.defineTree(
  inline,
  // @ts-expect-error nor do those of a function
  bt.forEach((bb) => bb.names, idle, { into: 'x' }),
);

// Outside a tree, an annotated score adds its keys to those of the branches.
const annotated = bt.utility([
  { score: 1, node: flee },
  { score: (bb: { mode: string }) => bb.mode.length, node: idle },
]);
bt.defineTree(inline, annotated);
// @ts-expect-error a key that a score reads is missing
bt.defineTree(defaults, annotated);
const weighted = bt.randomChoice([flee, { weight: (bb: { mode: string }) => bb.mode.length, node: idle }]);
bt.defineTree(inline, weighted);
// @ts-expect-error a key that a weight reads is missing
bt.defineTree(defaults, weighted);
