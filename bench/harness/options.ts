import { parseArgs } from 'node:util';
import { engineNames, loadWorkload, OURS, takesPart, workloadNames } from './catalog.js';

/** The one job that is not timed in frames. */
const SAVE = 'save';

/** The text of `--help`. */
export const usage = (): string => `Usage: npm run bench -- [options]

  -w, --workload a,b  ${[...workloadNames(), SAVE].join(', ')}
  -e, --engine a,b    ${engineNames().join(', ')}; "ours" is the first
      --quick         few agents and no timing: check types and that the decisions agree
      --seconds n     time each engine for this long on each workload (default 1)
      --profile       save a CPU profile of the timed frames, and print the hottest functions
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

/** Each workload to run, after its baseline, with the engines that take part. */
function plan(workloads: string[], engines: string[]) {
  const names = new Set(workloads.flatMap((name) => [loadWorkload(name).baseline ?? name, name]));
  const rounds = [...names]
    .map((name) => {
      const workload = loadWorkload(name);
      return { name, workload, engines: engines.filter((engine) => takesPart(engine, workload)) };
    })
    .filter((round) => round.engines.length > 0);
  return rounds;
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
      'no-build': { type: 'boolean', default: false },
      help: { type: 'boolean', short: 'h', default: false },
    },
  });
  const { quick, profile, help } = values;
  const seconds = Number(values.seconds);
  if (!Number.isFinite(seconds) || seconds <= 0) {
    throw new Error(`--seconds takes a number above 0, not "${values.seconds}".`);
  }
  if (quick && profile)
    throw new Error('--quick times nothing, so there is nothing for --profile to record.');
  const workloads = choose('workload', [...workloadNames(), SAVE], values.workload);
  const engines = choose('engine', engineNames(), values.engine);
  const rounds = plan(
    workloads.filter((name) => name !== SAVE),
    engines,
  );
  const savers = workloads.includes(SAVE)
    ? engines.filter((engine) => takesPart(engine, { scenario: SAVE }))
    : [];
  if (rounds.length + savers.length === 0)
    throw new Error(`None of ${engines.join(', ')} runs ${workloads.join(', ')}.`);
  const runsOurs = savers.includes(OURS) || rounds.some(({ engines }) => engines.includes(OURS));
  return { rounds, savers, runsOurs, build: runsOurs && !values['no-build'], quick, seconds, profile, help };
}
