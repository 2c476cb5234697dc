import { existsSync, readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { extname, join, parse } from 'node:path';
import type { Measure, Workload } from './workload.js';

/** This library. */
export const OURS = 'rx-behavior-tree';
/** The engine whose decisions all the others must match. */
export const ORACLE = 'hand-written';
/** Shown for scale, but no engines, so never "the fastest peer". */
const REFERENCES = ['rxjs', ORACLE];
/** Peers that are faster because the benchmark calls init and stop for them. */
const WITHOUT_LIFECYCLE = ['behaviortree', 'blueshell', 'mistreevous'];

// This file runs from source in the main process, and compiled in each measuring one.
const extension = extname(__filename);
const root = join(__dirname, '..');
const load = createRequire(__filename);

type Job = Pick<Workload, 'scenario' | 'solo' | 'peers'>;

const adapterFile = (engine: string, { scenario }: Job) =>
  join(root, 'engines', engine, scenario + extension);

/** Whether an engine is one that this library competes with. */
export const isPeer = (engine: string): boolean => engine !== OURS && !REFERENCES.includes(engine);

/** Whether a peer calls init and stop itself, as this library does. */
export const keepsLifecycle = (engine: string): boolean =>
  isPeer(engine) && !WITHOUT_LIFECYCLE.includes(engine);

/** The files in `workloads/`. */
export const workloadNames = (): string[] =>
  readdirSync(join(root, 'workloads')).map((file) => parse(file).name);

/** The files in `measures/`. */
export const measureNames = (): string[] =>
  readdirSync(join(root, 'measures')).map((file) => parse(file).name);

/** The folders in `engines/`: this library, its peers, then the references. */
export const engineNames = (): string[] => [
  OURS,
  ...readdirSync(join(root, 'engines')).filter(isPeer),
  ...REFERENCES,
];

const isInvited = (engine: string, { solo, peers }: Job) =>
  !solo && (!peers || engine === ORACLE || peers.includes(engine));

/** Whether an engine runs a workload. */
export const takesPart = (engine: string, workload: Job): boolean =>
  (engine === OURS || isInvited(engine, workload)) && existsSync(adapterFile(engine, workload));

/** Loads a workload by name. */
export const loadWorkload = (name: string): Workload =>
  (load(join(root, 'workloads', name + extension)) as { workload: Workload }).workload;

/** Loads a measure by name. */
export const loadMeasure = (name: string): Measure =>
  (load(join(root, 'measures', name + extension)) as { measure: Measure }).measure;

/** Loads one engine, and no other, for a workload's scenario. */
export const loadAdapter = (engine: string, workload: Job): unknown =>
  (load(adapterFile(engine, workload)) as { adapter: unknown }).adapter;
