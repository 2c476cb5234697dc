import { parseArgs } from 'node:util';
import { engineNames, OURS } from './catalog.js';
import { jobNames, plan } from './plan.js';

/** The text of `--help`. */
export const usage = (): string => `Usage: npm run bench -- [options]

  -w, --workload a,b  ${jobNames().join(', ')}
  -e, --engine a,b    ${engineNames().join(', ')}; "ours" is the first
      --quick         few agents and no timing: check types and that the decisions agree
      --seconds n     time each engine for this long on each workload (default 1)
      --profile       save a CPU profile of the timed frames, and print the hottest functions
      --write         save each result, and rewrite the figures in the docs from all that are saved
      --no-build      measure the package as it was last built
  -h, --help`;

function choose(kind: string, known: string[], lists?: string[]): string[] {
  const names =
    lists?.flatMap((list) => list.split(',')).map((name) => (name === 'ours' ? OURS : name)) ?? known;
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new Error(`Unknown ${kind} "${unknown}". Choose from ${known.join(', ')}.`);
  return [...new Set(names)];
}

/** Reads the command line. */
export function readOptions() {
  const { values } = parseArgs({
    options: {
      workload: { type: 'string', short: 'w', multiple: true },
      engine: { type: 'string', short: 'e', multiple: true },
      quick: { type: 'boolean', default: false },
      seconds: { type: 'string', default: '1' },
      profile: { type: 'boolean', default: false },
      write: { type: 'boolean', default: false },
      'no-build': { type: 'boolean', default: false },
      help: { type: 'boolean', short: 'h', default: false },
    },
  });
  const { quick, profile, write, help } = values;
  const seconds = Number(values.seconds);
  if (!Number.isFinite(seconds) || seconds <= 0) {
    throw new Error(`--seconds takes a number above 0, not "${values.seconds}".`);
  }
  if (quick && profile)
    throw new Error('--quick times nothing, so there is nothing for --profile to record.');
  if (write && (quick || profile))
    throw new Error('--write needs true times, so it cannot go with --quick or --profile.');
  const workloads = choose('workload', jobNames(), values.workload);
  const engines = choose('engine', engineNames(), values.engine);
  const jobs = plan(workloads, engines, quick);
  if (jobs.length === 0) throw new Error(`None of ${engines.join(', ')} runs ${workloads.join(', ')}.`);
  const runsOurs = jobs.some(({ cells }) => cells.some(({ engine }) => engine === OURS));
  return { jobs, runsOurs, build: runsOurs && !values['no-build'], quick, seconds, profile, write, help };
}
