// One row for each kind of node. The generator, builder, shrinker and invariants all read this table.
import fc from 'fast-check';
import * as bt from 'rx-behavior-tree';
import { buildDuration, duration, type DurationSpec } from './parts/duration.js';
import { buildGuard, guard, guardOptions } from './parts/guard.js';
import { buildStreamLeaf, streamLeaf } from './parts/stream-leaf.js';
import { fields, key, oneIn, shortDeadline } from './parts/values.js';
import { buildHook, work, type Progress, type WorkSpec } from './parts/work.js';
import type { Probe } from './probe.js';
import type { Board, Key, NodeSpec } from './scenario.js';

const PHASES = ['init', 'run', 'stop', 'suspend', 'resume'] as const;

/** What a row builds its node from, besides its options. */
export interface Materials {
  name: string;
  probe: Probe;
  children: bt.Node<Board>[];
  /** The first child. */
  child: bt.Node<Board>;
  /** The children, by role. */
  roles: Record<string, bt.Node<Board>>;
}

/** How to generate and build one kind of node, and what the invariants allow it. */
export interface Kind<Options = object> {
  /** How often it is picked, against the other leaves or the other parents. */
  weight: number;
  /** A list of roles gives at most one child for each. */
  children: 'none' | 'one' | 'many' | readonly string[];
  options: fc.Arbitrary<Options>;
  build(options: Options, materials: Materials): bt.Node<Board>;
  /** Several of its children may be busy at once. */
  concurrent?: boolean;
  /** It may be running while no child is busy. */
  sleeps?: boolean;
  /** It may be running with no child busy, but only until the next frame. */
  yields?: boolean;
  /** It runs whole subtrees as its init, stop, suspend and resume work. */
  phased?: boolean;
}

const row = <Options extends object>(kind: Kind<Options>): Kind => kind;
const noOptions = fc.constant({});
const timed = fields<{ ms: DurationSpec }>({ ms: duration });
const count = fc.constantFrom(1, 2, 3);
const usually = <T>(arbitrary: fc.Arbitrary<T>) => fc.option(arbitrary, { nil: undefined, freq: 4 });

const KINDS = {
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
      const memory = (): Progress => ({ phase: null, frames: 0 });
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
    options: fields<{ reactive: boolean; preempt: bt.Preempt; suspendIf: Key }>({
      reactive: oneIn(10, fc.constant(false)),
      preempt: fc.constantFrom('stop', 'suspend'),
      suspendIf: oneIn(5, key),
    }),
    build: ({ reactive, preempt, suspendIf }, { name, children }) =>
      bt.selector<Board>(children, {
        name,
        reactive,
        preempt: suspendIf ? (_out, _in, bb) => (bb[suspendIf] ? 'suspend' : 'stop') : preempt,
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
    options: guard,
    build: (options, { name, probe, child }) =>
      bt.when<Board>(buildGuard(options, name, probe), child, guardOptions(options, name)),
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
    options: timed,
    build: ({ ms }, { name, child }) => bt.cooldown<Board>(buildDuration(ms), child, { name }),
  }),
  invert: row({
    weight: 1,
    children: 'one',
    options: noOptions,
    build: (_, { name, child }) => bt.invert(child, { name }),
  }),
};

/** The table, as pairs of a kind's name and its row. */
export const kinds = Object.entries(KINDS);

/** The row of a node. */
export function kindOf({ kind }: Pick<NodeSpec, 'kind'>): Kind {
  return KINDS[kind as keyof typeof KINDS];
}
