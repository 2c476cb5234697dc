import fc from 'fast-check';
import * as bt from 'rx-behavior-tree';
import { map, skip, timer } from 'rxjs';
import { fields, key, ms, oneIn } from '../parts/values.js';
import type { Board, Key } from '../scenario.js';
import { row } from './row.js';

/** Nodes that serve queues, claims and events. */
export const impulses = {
  consume: row({
    weight: 3,
    children: 'one',
    options: fields<{ maxAge: number; requeue: boolean }>({
      maxAge: oneIn(5, ms),
      requeue: oneIn(5, fc.constant(false)),
    }),
    build: (options, { name, child }) =>
      bt.consume('jobs', child, { name, into: name as 'item', ...options }),
  }),
  claim: row({
    weight: 3,
    children: 'one',
    sleeps: true,
    options: fields<{ from: 'seats'; wait: boolean; releaseOnSuspend: boolean }>({
      from: oneIn(2, fc.constant('seats')),
      wait: oneIn(2, fc.constant(true)),
      releaseOnSuspend: oneIn(3, fc.constant(true)),
    }),
    build: ({ from, ...options }, { name, child }) =>
      bt.claim<Board>(from ?? 'tools', child, { name, into: from && 'item', ...options }),
  }),
  waitFor: row({
    weight: 1,
    children: 'none',
    options: fields<{ into: Key }>({ into: oneIn(2, key) }),
    build: ({ into }, { name, probe }) =>
      bt.waitFor<Board>(probe.counted({ node: name, use: 'run' }, probe.sensor.pipe(skip(1))), {
        name,
        into,
      }),
  }),
  distractible: row({
    weight: 1,
    children: 'one',
    options: fields<{ alert: Key; ms: number; maxAge: number }>({
      alert: key,
      ms: oneIn(2, ms),
      maxAge: oneIn(3, ms),
    }),
    build: ({ alert = 'a', ms, maxAge }, { name, child }) =>
      bt.distractible<Board>(child, {
        name,
        stimuli: 'stimuli',
        alert,
        maxAge,
        appraise: (stimulus, { scheduler }) =>
          ms === undefined ? stimulus !== 2 : timer(ms, scheduler).pipe(map(() => stimulus !== 2)),
      }),
  }),
};
