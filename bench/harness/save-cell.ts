// One engine saving and restoring, in a process of its own: takes a SaveRequest and sends back a SaveResult.
import { guardWorkload, type GuardAdapter } from '../scenarios/guard.js';
import type { SaveAdapter } from '../scenarios/save.js';
import { loadAdapter, ORACLE } from './catalog.js';
import { Ledger } from './ledger.js';
import { playFrames } from './measure.js';

const ROUNDS = 3;
const FRAMES = 20;

/** What to run. */
export interface SaveRequest {
  readonly workload: 'save';
  readonly engine: string;
  readonly agents: number;
}

/** Milliseconds each way, and the length of the text. */
export interface SaveResult extends SaveRequest {
  readonly save: number;
  readonly restore: number;
  readonly length: number;
  readonly disagreement?: string;
}

/** The median time of some work, and its last result. */
function measure<T>(work: () => T): [ms: number, result: T] {
  let result: T | undefined;
  const times = Array.from({ length: ROUNDS }, () => {
    result = undefined;
    globalThis.gc?.();
    return playFrames(() => (result = work()), 1);
  });
  return [times.sort((a, b) => a - b)[ROUNDS >> 1], result!];
}

const request = JSON.parse(process.argv[2]) as SaveRequest;
const { engine, agents } = request;
const workload = guardWorkload({ summary: 'restored guards', agents, share: 0.05 });
const spawn = workload.prepare(agents);
let figures = { save: 0, restore: 0, length: 0 };

const restored: GuardAdapter = (setup) => {
  const guards = (loadAdapter(engine, { scenario: 'save' }) as SaveAdapter)(setup);
  const [save, text] = measure(guards.save);
  const [restore, copy] = measure(() => guards.restore(text));
  figures = { save, restore, length: text.length };
  return copy;
};

const [actual, expected] = [restored, loadAdapter(ORACLE, workload) as GuardAdapter].map((adapter) => {
  const ledger = new Ledger();
  playFrames(spawn(adapter, ledger), FRAMES);
  return `${ledger.starts} starts with checksum ${ledger.checksum >>> 0}`;
});
const disagreement = actual === expected ? undefined : `${actual}, where ${ORACLE} code makes ${expected}`;
process.send?.({ ...request, ...figures, disagreement } satisfies SaveResult);
