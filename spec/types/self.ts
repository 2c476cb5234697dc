import * as bt from 'rx-behavior-tree';
import { defaults, exactly, far, flee, idle, low, say, walk } from './fixtures.js';
import type { Keys, Talker, Walker } from './fixtures.js';

// A tree needs the `self` of all its nodes.
const tree = bt.defineTree(defaults, bt.selector([walk, bt.when((bb) => bb.x > 1, say)]));
bt.createWorld().spawn(tree, { self: { walk() {}, say() {} } });
// @ts-expect-error this self cannot talk
bt.createWorld().spawn(tree, { self: { walk() {} } });

const nested = bt.forever(
  bt.selector([bt.sequence([flee, bt.wait(1)]), bt.when(low, bt.parallel([far, walk, say]))]),
);
bt.defineTree<Keys, Walker & Talker>(defaults, nested);
// @ts-expect-error a Walker cannot talk
bt.defineTree<Keys, Walker>(defaults, nested);

// A type argument or an annotation types `self` in the functions below it.
bt.defineTree<Keys, Walker & Talker>(
  defaults,
  bt.selector([walk, bt.when({ poll: (_bb, self) => self.say }, walk)]),
);
bt.defineTree<Keys, Walker>(defaults, bt.sequence([bt.action((ctx) => exactly<Walker>()(ctx.self))]));
bt.selector<Keys, Walker>([flee, walk, bt.when({ poll: (bb) => bb.x }, idle)]);
const _annotated: bt.Node<Keys, Walker> = bt.selector([flee, walk, bt.when({ poll: (bb) => bb.x }, idle)]);
