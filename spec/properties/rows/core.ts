import fc from 'fast-check';
import * as bt from 'rx-behavior-tree';
import { buildDuration, duration, type DurationSpec } from '../parts/duration.js';
import { buildGuard, guard, guardOptions, type GuardSpec } from '../parts/guard.js';
import { buildStreamLeaf, streamLeaf } from '../parts/stream-leaf.js';
import { fields, oneIn, shortDeadline } from '../parts/values.js';
import { buildHook, work, type Progress, type WorkSpec } from '../parts/work.js';
import { buildPreempt, preempt, type PreemptSpec } from '../parts/preempt.js';
import type { Board } from '../scenario.js';
import { count, noOptions, row, timed, usually } from './row.js';

type WhenSpec = { until: GuardSpec; restart: boolean; into: 'item' };

const PHASES = ['init', 'run', 'stop', 'suspend', 'resume'] as const;

/** The leaves, and the parents that most trees are made of. */
export const core = {
  action: row({
    weight: 10,
    children: 'none',
    options: fields<Record<bt.Phase, WorkSpec> & { stopTimeout: number }>({
      init: usually(work),
      run: usually(work),
      stop: usually(work),
      suspend: oneIn(3, work),
      resume: oneIn(3, work),
      stopTimeout: oneIn(8, shortDeadline),
    }),
    build: (options, { name, probe }) => {
      const hooks: { [P in bt.Phase]?: bt.Hook<Board, unknown, Progress> } = {};
      for (const phase of PHASES) {
        const spec = options[phase];
        if (spec) hooks[phase] = buildHook(spec, name, phase, probe);
      }
      const memory = (): Progress => ({ phase: null, frames: 0, due: 0 });
      return bt.action({ name, memory, stopTimeout: options.stopTimeout, ...hooks });
    },
  }),
  fromStream: row({
    weight: 2,
    children: 'none',
    options: streamLeaf,
    build: (options, { name, probe }) => buildStreamLeaf(options, name, probe),
  }),
  condition: row({
    weight: 2,
    children: 'none',
    options: guard,
    build: (options, { name, probe }) =>
      bt.condition(buildGuard(options, name, probe), guardOptions(options, name)),
  }),
  waitUntil: row({
    weight: 1,
    children: 'none',
    options: guard,
    build: (options, { name, probe }) =>
      bt.waitUntil(buildGuard(options, name, probe), guardOptions(options, name)),
  }),
  wait: row({
    weight: 2,
    children: 'none',
    options: timed,
    build: ({ ms }, { name }) => bt.wait(buildDuration(ms), { name }),
  }),
  sequence: row({
    weight: 4,
    children: 'many',
    options: noOptions,
    build: (_, { name, children }) => bt.sequence(children, { name }),
  }),
  selector: row({
    weight: 3,
    children: 'many',
    yields: true,
    options: fields<{ reactive: boolean; preempt: PreemptSpec }>({
      reactive: oneIn(10, fc.constant(false)),
      preempt,
    }),
    build: ({ reactive, preempt }, { name, children }) =>
      bt.selector<Board>(children, {
        name,
        reactive,
        preempt: buildPreempt(preempt),
      }),
  }),
  parallel: row({
    weight: 4,
    children: 'many',
    concurrent: true,
    options: fields<{ success: number; main: number }>({
      success: oneIn(2, count),
      main: oneIn(4, fc.nat(2)),
    }),
    build: ({ success, main }, { name, children }) =>
      bt.parallel(
        children,
        main === undefined
          ? { name, success: success && Math.min(success, children.length) }
          : { name, main: main % children.length },
      ),
  }),
  lifecycle: row({
    weight: 6,
    children: PHASES,
    sleeps: true,
    phased: true,
    options: fields<{ stopTimeout: number }>({ stopTimeout: oneIn(5, shortDeadline) }),
    build: (options, { name, roles }) => bt.lifecycle<Board>({ name, ...options, ...roles }),
  }),
  when: row({
    weight: 4,
    children: 'one',
    options: fc
      .tuple(
        guard,
        fields<WhenSpec>({
          until: oneIn(3, guard),
          restart: oneIn(2, fc.constant(true)),
          into: oneIn(3, fc.constant('item')),
        }),
      )
      .map(([entry, rest]) => ({ ...entry, ...rest })),
    build: ({ until, restart, into, ...entry }, { name, probe, child }) =>
      bt.when<Board>(buildGuard(entry, name, probe), child, {
        ...guardOptions(entry, name),
        until: until && buildGuard(until, name, probe),
        restart,
        into,
      }),
  }),
  forever: row({
    weight: 2,
    children: 'one',
    sleeps: true,
    options: noOptions,
    build: (_, { name, child }) => bt.forever(child, { name }),
  }),
  repeat: row({
    weight: 1,
    children: 'one',
    sleeps: true,
    options: fields<{ times: number }>({ times: oneIn(2, count) }),
    build: ({ times }, { name, child }) => bt.repeat(child, { name, times }),
  }),
  retry: row({
    weight: 1,
    children: 'one',
    sleeps: true,
    options: fields<{ attempts: number; delay: DurationSpec }>({
      attempts: oneIn(2, count),
      delay: oneIn(2, duration),
    }),
    build: ({ attempts, delay }, { name, child }) =>
      bt.retry<Board>(child, { name, attempts, delay: delay && buildDuration(delay) }),
  }),
  timeout: row({
    weight: 2,
    children: 'one',
    options: timed,
    build: ({ ms }, { name, child }) => bt.timeout<Board>(buildDuration(ms), child, { name }),
  }),
  cooldown: row({
    weight: 2,
    children: 'one',
    options: fields<{ ms: DurationSpec; tag: string }>({
      ms: duration,
      tag: oneIn(2, fc.constant('shared')),
    }),
    build: ({ ms, tag }, { name, child }) => bt.cooldown<Board>(buildDuration(ms), child, { name, tag }),
  }),
  invert: row({
    weight: 1,
    children: 'one',
    options: noOptions,
    build: (_, { name, child }) => bt.invert(child, { name }),
  }),
};
