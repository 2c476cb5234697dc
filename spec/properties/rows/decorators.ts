import fc from 'fast-check';
import * as bt from 'rx-behavior-tree';
import { buildDuration } from '../parts/duration.js';
import { fields, key, oneIn, shortDeadline } from '../parts/values.js';
import type { Board, Key } from '../scenario.js';
import { count, noOptions, row, timed } from './row.js';

const forced = (kind: 'forceSuccess' | 'forceFailure') =>
  row({
    weight: 1,
    children: 'one',
    options: noOptions,
    build: (_, { name, child }) => bt[kind](child, { name }),
  });

/** Parents that shape, limit or shield one child. */
export const decorators = {
  forceSuccess: forced('forceSuccess'),
  forceFailure: forced('forceFailure'),
  delay: row({
    weight: 1,
    children: 'one',
    sleeps: true,
    options: timed,
    build: ({ ms }, { name, child }) => bt.delay<Board>(buildDuration(ms), child, { name }),
  }),
  atMost: row({
    weight: 1,
    children: 'one',
    options: fields<{ times: number; count: 'successes' }>({
      times: oneIn(2, count),
      count: oneIn(2, fc.constant('successes')),
    }),
    build: ({ times, count }, { name, child }) =>
      times ? bt.atMost(times, child, { name, count }) : bt.once(child, { name, count }),
  }),
  chance: row({
    weight: 1,
    children: 'one',
    options: fields<{ key: Key }>({ key: oneIn(2, key) }),
    build: ({ key }, { name, child }) => bt.chance<Board>(key ? (bb) => bb[key] / 2 : 0.7, child, { name }),
  }),
  forEach: row({
    weight: 1,
    children: 'one',
    options: fields<{ length: Key; into: Key; concurrency?: number }>({
      length: oneIn(2, key),
      into: oneIn(2, key),
    }),
    build: ({ length, into = 'item', concurrency }, { name, child }) =>
      bt.forEach((bb: Board) => [1, 0, 2].slice(0, length && bb[length]), child, { name, into, concurrency }),
  }),
  service: row({
    weight: 2,
    children: ['work', 'child'],
    concurrent: true,
    options: timed,
    build: ({ ms }, { name, roles }) =>
      bt.service<Board>(buildDuration(ms), roles.work ?? (() => {}), roles.child ?? bt.sequence([]), {
        name,
      }),
  }),
  uninterruptible: row({
    weight: 3,
    children: 'one',
    shields: true,
    options: fields<{ stopTimeout: number }>({ stopTimeout: oneIn(3, shortDeadline) }),
    build: (options, { name, child }) => bt.uninterruptible(child, { name, ...options }),
  }),
  scope: row({
    weight: 2,
    children: 'one',
    options: fields<{ ownsA: boolean; bIs: Key; keep: boolean }>({
      ownsA: oneIn(2, fc.constant(true)),
      bIs: oneIn(2, key),
      keep: oneIn(3, fc.constant(true)),
    }),
    build: ({ ownsA, bIs, keep }, { name, child }) =>
      bt.scope({ own: ownsA ? { a: 1 } : {}, map: bIs ? { b: bIs } : {}, keep }, child, { name }),
  }),
};
