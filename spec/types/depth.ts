import * as bt from 'rx-behavior-tree';
import { defaults, exactly, far, flee } from './fixtures.js';

// Depth must not end in "Type instantiation is excessively deep" (TS2589), whether inline or built up in steps.
// prettier-ignore
bt.defineTree(defaults,
  bt.selector([bt.forever(bt.when((bb) => bb.x, bt.sequence([far, bt.timeout(5,
  bt.selector([bt.forever(bt.when((bb) => bb.x, bt.sequence([far, bt.timeout(5,
  bt.selector([bt.forever(bt.when((bb) => bb.x, bt.sequence([far, bt.timeout(5,
  bt.selector([bt.forever(bt.when((bb) => bb.x, bt.sequence([far, bt.timeout(5,
  bt.selector([bt.forever(bt.when((bb) => bb.x, bt.sequence([far, bt.action((ctx) =>
  exactly<number>()(ctx.blackboard.get('x')))]))), flee]))]))), flee]))]))), flee]))]))), flee]))]))),
  flee]));

const level0 = bt.action<{ x: number }>(() => {});
const level1 = bt.sequence([far, bt.forever(bt.scope({}, bt.timeout(5, level0)))]);
const level2 = bt.sequence([far, bt.forever(bt.scope({}, bt.timeout(5, level1)))]);
const level3 = bt.sequence([far, bt.forever(bt.scope({}, bt.timeout(5, level2)))]);
const level4 = bt.sequence([far, bt.forever(bt.scope({}, bt.timeout(5, level3)))]);
const level5 = bt.sequence([far, bt.forever(bt.scope({}, bt.timeout(5, level4)))]);
const level6 = bt.sequence([far, bt.forever(bt.scope({}, bt.timeout(5, level5)))]);
const level7 = bt.sequence([far, bt.forever(bt.scope({}, bt.timeout(5, level6)))]);
const level8 = bt.sequence([far, bt.forever(bt.scope({}, bt.timeout(5, level7)))]);
const level9 = bt.sequence([far, bt.forever(bt.scope({}, bt.timeout(5, level8)))]);
const level10 = bt.sequence([far, bt.forever(bt.scope({}, bt.timeout(5, level9)))]);
const level11 = bt.sequence([far, bt.forever(bt.scope({}, bt.timeout(5, level10)))]);
const level12 = bt.sequence([far, bt.forever(bt.scope({}, bt.timeout(5, level11)))]);
const level13 = bt.sequence([far, bt.forever(bt.scope({}, bt.timeout(5, level12)))]);
const level14 = bt.sequence([far, bt.forever(bt.scope({}, bt.timeout(5, level13)))]);
const level15 = bt.sequence([far, bt.forever(bt.scope({}, bt.timeout(5, level14)))]);
const level16 = bt.sequence([far, bt.forever(bt.scope({}, bt.timeout(5, level15)))]);
const level17 = bt.sequence([far, bt.forever(bt.scope({}, bt.timeout(5, level16)))]);
const level18 = bt.sequence([far, bt.forever(bt.scope({}, bt.timeout(5, level17)))]);
const level19 = bt.sequence([far, bt.forever(bt.scope({}, bt.timeout(5, level18)))]);
const level20 = bt.sequence([far, bt.forever(bt.scope({}, bt.timeout(5, level19)))]);
bt.defineTree(defaults, level20);
