import fc from 'fast-check';
import * as bt from 'rx-behavior-tree';
import { buildGuard, guard, guardOptions, type GuardSpec } from '../parts/guard.js';
import { buildPreempt, preempt, type PreemptSpec } from '../parts/preempt.js';
import { fields, oneIn } from '../parts/values.js';
import type { Board } from '../scenario.js';
import { noOptions, row, usually, type Materials } from './row.js';

type Scores = Record<0 | 1 | 2, GuardSpec>;

/** For each child, a guard whose value is its score. Without one it scores 1. */
const scores = fields<Scores>({ 0: usually(guard), 1: usually(guard), 2: usually(guard) });

function buildScore(specs: Partial<Scores> | undefined, index: number, { name, probe }: Materials) {
  const spec = specs?.[index as keyof Scores];
  return spec ? (buildGuard(spec, name, probe) as bt.Score<Board>) : 1;
}

const plain = (kind: 'race' | 'waitAll' | 'randomSequence' | 'randomSelector', concurrent: boolean) =>
  row({
    weight: 1,
    children: 'many',
    concurrent,
    options: noOptions,
    build: (_, { name, children }) => bt[kind](children, { name }),
  });

/** Parents that race, rank, draw or switch. */
export const composites = {
  race: plain('race', true),
  waitAll: plain('waitAll', true),
  randomSequence: plain('randomSequence', false),
  randomSelector: plain('randomSelector', false),
  randomChoice: row({
    weight: 1,
    children: 'many',
    options: fields<{ scores: Partial<Scores> }>({ scores }),
    build: ({ scores }, materials) =>
      bt.randomChoice(
        materials.children.map((node, index) => ({ weight: buildScore(scores, index, materials), node })),
        { name: materials.name },
      ),
  }),
  utility: row({
    weight: 3,
    children: 'many',
    yields: true,
    options: fields<{ scores: Partial<Scores>; margin: number; preempt: PreemptSpec }>({
      scores,
      margin: oneIn(3, fc.constant(1)),
      preempt,
    }),
    build: ({ scores, margin, preempt }, materials) =>
      bt.utility(
        materials.children.map((node, index) => ({ score: buildScore(scores, index, materials), node })),
        { name: materials.name, margin, preempt: buildPreempt(preempt) },
      ),
  }),
  match: row({
    weight: 2,
    children: ['0', '1', 'otherwise'],
    options: fields<{ value: GuardSpec; preempt: PreemptSpec }>({ value: guard, preempt }),
    build: ({ value = {}, preempt }, { name, probe, roles: { otherwise, ...cases } }) =>
      bt.match(buildGuard(value, name, probe) as bt.Reading<Board, unknown, number>, cases, {
        name,
        otherwise,
        preempt: buildPreempt(preempt),
      }),
  }),
  ifElse: row({
    weight: 2,
    children: ['then', 'otherwise'],
    options: fc
      .tuple(
        guard,
        fields<{ reactive: boolean; preempt: PreemptSpec }>({
          reactive: oneIn(5, fc.constant(false)),
          preempt,
        }),
      )
      .map(([spec, rest]) => ({ ...spec, ...rest })),
    build: ({ reactive, preempt, ...spec }, { name, probe, roles }) =>
      bt.ifElse<Board>(
        buildGuard(spec, name, probe),
        roles.then ?? bt.sequence([]),
        roles.otherwise ?? bt.selector([]),
        {
          ...guardOptions(spec, name),
          reactive,
          preempt: buildPreempt(preempt),
        },
      ),
  }),
};
