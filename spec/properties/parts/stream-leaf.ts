import fc from 'fast-check';
import * as bt from 'rx-behavior-tree';
import { NEVER, concat, map, of, startWith, switchMap, takeWhile, timer } from 'rxjs';
import type { Probe } from '../probe.js';
import type { Board } from '../scenario.js';
import { fields, ms, oneIn } from './values.js';

/** A `fromStream` leaf: how long each phase takes (no time if left out), and how its run ends. */
export type StreamSpec = { [P in bt.Phase]?: number | 'never' } & {
  ends?: 'failure' | 'error' | 'complete';
};

const phaseTime = fc.oneof(
  { arbitrary: oneIn(2, ms), weight: 9 },
  { arbitrary: fc.constant('never' as const), weight: 1 },
);

/** Mostly streams that answer every command. */
export const streamLeaf = fields<StreamSpec>({
  init: phaseTime,
  run: fc.oneof(ms, phaseTime),
  stop: phaseTime,
  suspend: phaseTime,
  resume: phaseTime,
  ends: oneIn(3, fc.constantFrom('failure', 'error', 'complete')),
});

/** The leaf that a description stands for. */
export function buildStreamLeaf(spec: StreamSpec, name: string, probe: Probe): bt.Node<Board> {
  return bt.fromStream<Board>(
    (commands$, { scheduler }) => {
      const after = (phase: bt.Phase, state: bt.State, outcome?: bt.Outcome) => {
        const time = spec[phase];
        const delay = time === 'never' ? NEVER : time === undefined ? of(0) : timer(time, scheduler);
        return delay.pipe(map(() => ({ state, outcome })));
      };
      const run = after('run', 'done', spec.ends === 'failure' ? 'failure' : 'success').pipe(
        map((done) => {
          if (spec.ends === 'error') throw probe.error();
          return done;
        }),
      );
      const answers = {
        init: concat(after('init', 'running'), run),
        resume: concat(after('resume', 'running'), run),
        suspend: after('suspend', 'suspended'),
        stop: after('stop', 'done', 'stopped'),
      };
      const lifecycle$ = commands$.pipe(
        startWith('init' as const),
        switchMap((command) => answers[command]),
        // A stream may also end by completing, without a word.
        takeWhile(({ state }) => state !== 'done' || spec.ends !== 'complete'),
      );
      return probe.counted({ node: name, use: 'stream' }, lifecycle$);
    },
    { name },
  );
}
