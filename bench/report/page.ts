// Rewrites the parts of docs/performance.md that lie between `<!-- figures: name -->` and `<!-- end -->`.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { plan, type Job, type Result, type Results } from '../harness/plan.js';
import { machine, saved } from '../harness/store.js';
import { drawChart } from './chart.js';
import { compare, figure, measureTable, times, type Table } from './compare.js';

const PAGE = join(__dirname, '..', '..', 'docs', 'performance.md');
const CHART = 'images/speed.svg';
const MARKED = /(<!-- figures: (\S+) -->)[^]*?(<!-- end -->)/g;

const markdown = ([heading, ...rows]: Table) =>
  [heading, heading.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');

/** Only whole jobs count: with its fastest peer missing, a ratio would flatter. */
function savedResults(jobs: readonly Job[]): Results {
  const all = new Map<string, Result[]>();
  for (const { name, cells } of jobs) {
    const results = cells.flatMap((cell) => saved(cell) ?? []);
    if (results.length === cells.length) all.set(name, results);
  }
  return all;
}

/** The text for each marker. A measure's marker is its name. */
function sectionsOf(jobs: readonly Job[], all: Results) {
  const rows = jobs
    .filter(({ name, workload }) => workload && all.has(name))
    .map((job) => ({ ...job, ...compare(job, all), title: `\`${job.name}\`` }));
  const raced = rows.filter(({ peer }) => peer);
  const rival = (peer: (typeof rows)[number]['peer']) => [
    peer ? `${figure(peer.ms)} ${peer.engine}` : '-',
    peer ? `**${times(peer.ratio)}**` : '-',
  ];
  const tables: Record<string, Table> = {
    peers: [
      [
        'Workload',
        'This library',
        'Fastest peer',
        'Ratio',
        'Fastest with a lifecycle',
        'Ratio',
        'Hand-written',
      ],
      ...raced.map((row) => [
        row.title,
        figure(row.ours),
        ...rival(row.peer),
        ...rival(row.alike),
        figure(row.byHand),
      ]),
    ],
    baselines: [
      ['Workload', 'ms a frame', 'Compared with', 'Cost'],
      ...rows
        .filter(({ cost, peer }) => cost || !peer)
        .map(({ title, ours, workload, cost }) => [
          title,
          figure(ours),
          cost ? `\`${workload!.baseline}\`` : '-',
          times(cost),
        ]),
    ],
    workloads: [
      ['Workload', 'Agents', 'What happens'],
      ...jobs.flatMap(({ name, summary, workload }) =>
        workload ? [[`\`${name}\``, workload.agents.toLocaleString('en'), summary]] : [],
      ),
    ],
  };
  for (const { name, workload } of jobs) if (!workload) tables[name] = measureTable(all.get(name) ?? []);
  const sections = new Map(
    Object.entries(tables).map(([name, table]) => [
      name,
      table.length > 1 ? markdown(table) : 'Not measured.',
    ]),
  );
  sections.set(
    'chart',
    `![The ratios of the table below, on a log scale](${CHART})\n\nMeasured on ${machine()}.`,
  );
  const points = raced.map(({ name, peer, alike }) => ({ name, peer: peer!.ratio!, alike: alike?.ratio }));
  return { sections, points };
}

/** Writes the tables and the chart from every saved result. */
export async function writePage(): Promise<void> {
  const jobs = plan();
  const all = savedResults(jobs);
  const { sections, points } = sectionsOf(jobs, all);
  const unplaced = new Set(sections.keys());
  const page = readFileSync(PAGE, 'utf8').replace(MARKED, (_, start: string, name: string, end: string) => {
    if (!unplaced.delete(name)) throw new Error(`${PAGE} has an unknown or repeated marker, "${name}".`);
    return [start, sections.get(name), end].join('\n\n');
  });
  if (unplaced.size > 0) throw new Error(`${PAGE} has no marker for ${[...unplaced].join(', ')}.`);
  writeFileSync(PAGE, await format(page, { ...(await resolveConfig(PAGE)), filepath: PAGE }));
  writeFileSync(join(PAGE, '..', CHART), drawChart(points));
  console.log(`\nWrote ${PAGE} and ${CHART}.`);
  const missing = jobs.map(({ name }) => name).filter((name) => !all.has(name));
  if (missing.length > 0)
    console.log(`Some results are missing. To add them: npm run bench -- --write -w ${missing.join(',')}`);
}
