import * as bt from 'rx-behavior-tree';
import { of } from 'rxjs';

type Wrappers = [kind: string, wrap: (child: bt.Node<any, any>) => bt.Node<any, any>][];

const name = 'parent';
const HOUR = 3_600_000;

/** Decorators that end as their child does. Every wrapper here is named `parent`. */
export const transparentDecorators: Wrappers = [
  ['when', (child) => bt.when(of(true), child, { name })],
  ['repeat', (child) => bt.repeat(child, { name, times: 1 })],
  ['retry', (child) => bt.retry(child, { name, attempts: 1 })],
  ['timeout', (child) => bt.timeout(HOUR, child, { name })],
  ['atMost', (child) => bt.atMost(1000, child, { name })],
  ['chance', (child) => bt.chance(1, child, { name })],
  ['cooldown', (child) => bt.cooldown(0, child, { name })],
];

/** Every kind of parent that ends as its only child does. */
export const transparentParents: Wrappers = [
  ...transparentDecorators,
  ['sequence', (child) => bt.sequence([child], { name })],
  ['selector', (child) => bt.selector([child], { name })],
  ['parallel', (child) => bt.parallel([child], { name })],
  ['race', (child) => bt.race([child], { name })],
  ['waitAll', (child) => bt.waitAll([child], { name })],
  ['utility', (child) => bt.utility([{ score: 1, node: child }], { name })],
  ['randomChoice', (child) => bt.randomChoice([child], { name })],
  ['randomSequence', (child) => bt.randomSequence([child], { name })],
  ['randomSelector', (child) => bt.randomSelector([child], { name })],
  ['match', (child) => bt.match(of('only'), { only: child }, { name })],
  ['ifElse', (child) => bt.ifElse(of(true), child, bt.wait(HOUR), { name })],
  ['lifecycle', (child) => bt.lifecycle({ name, run: child })],
];

/** Every kind of parent. */
export const parents: Wrappers = [
  ...transparentParents,
  ['invert', (child) => bt.invert(child, { name })],
  ['forceSuccess', (child) => bt.forceSuccess(child, { name })],
  ['forceFailure', (child) => bt.forceFailure(child, { name })],
  ['forever', (child) => bt.forever(child, { name })],
];
