// `npm run load`: what one process uses with no players, and how fast its NPCs react with some.
import { cpus, loadavg } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { readConfig } from '../src/config.js';
import { Player, Tally } from './player.js';
import type { Usage } from './probe.js';
import { startServer } from './server.js';

const TARGETS = { idleCpu: 5, reactionP99: 20 };
const SCRAPE_PERIOD_MS = 15_000;
const START_ALLOWANCE_MS = 180_000;
const IDLE_LOOP_MS = 10_000;

const count = (fallback: number) => ({ type: 'string', default: `${fallback}` }) as const;
const { values } = parseArgs({
  options: {
    zones: count(200),
    npcs: count(500),
    players: count(100),
    'players-per-zone': count(1),
    'save-period': count(readConfig({}).savePeriodMs / 1000),
    seconds: count(60),
    'warm-up': count(30),
  },
});

function option(name: keyof typeof values): number {
  if (/^[1-9]\d*$/.test(values[name])) return Number(values[name]);
  console.error(`--${name} takes a whole number above 0, not "${values[name]}".`);
  return process.exit(2);
}

const [zones, npcs, playerCount] = [option('zones'), option('npcs'), option('players')];
const [ms, warmUpMs, perZone] = [
  option('seconds') * 1000,
  option('warm-up') * 1000,
  option('players-per-zone'),
];

setTimeout(
  () => {
    throw new Error('The load test took too long.');
  },
  START_ALLOWANCE_MS + warmUpMs + 2 * ms,
);
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const line = (name: string, text: string) => console.log(`  ${name.padEnd(18)}${text}`);
const verdict = (value: number, target: number) =>
  `(target under ${target}: ${value < target ? 'met' : 'MISSED'})`;

function reportLoop({ loopMs }: Usage): void {
  if (loopMs) line('event-loop delay', `p99 ${loopMs.p99.toFixed(1)} ms, max ${loopMs.max.toFixed(1)} ms`);
}

/** Measures one phase, with Prometheus's visits, and reports what both phases have in common. */
async function phase(title: string, timeLoop: boolean, cpuTarget?: number): Promise<void> {
  console.log(`\n${title}, ${ms / 1000} s`);
  const before = await server.scrape();
  const scraping = setInterval(server.scrape, SCRAPE_PERIOD_MS);
  const usage = await server.measure({ ms, timeLoop });
  clearInterval(scraping);
  const after = await server.scrape();
  const grown = (name: string) => (after[name] ?? NaN) - (before[name] ?? NaN);
  const saves = grown('npc_save_blocked_seconds_count');
  const perSave = (name: string, scale: number) => ((grown(name) * scale) / saves).toFixed(1);

  line('CPU', `${usage.cpu.toFixed(1)}% of a core ${cpuTarget ? verdict(usage.cpu, cpuTarget) : ''}`);
  line('memory', `${usage.rssMb.toFixed(0)} MB resident, ${usage.heapMb.toFixed(0)} MB of heap`);
  line(
    'NPCs',
    `${after.npc_agents}, with ${grown('npc_arrivals_total')} crossings and ${grown('npc_errors_total')} errors`,
  );
  const each = `${perSave('npc_saved_bytes_total', 1e-3)} kB and ${perSave('npc_save_blocked_seconds_sum', 1e3)} ms of the loop`;
  line('saves', saves ? `${saves}, on average ${each}` : 'none');
  line('load average', `${loadavg()[0]?.toFixed(2)}`);
  reportLoop(usage);
}

console.log(
  `${zones} zones of ${npcs} NPCs, saved every ${option('save-period')} s; Node ${process.version}; ${cpus().length} cores`,
);
const server = await startServer(zones, npcs, option('save-period') * 1000);
console.log(`Open after ${process.uptime().toFixed(1)} s; warming up for ${warmUpMs / 1000} s`);
await sleep(warmUpMs);

await phase('No players', false, TARGETS.idleCpu);
reportLoop(await server.measure({ ms: Math.min(ms, IDLE_LOOP_MS), timeLoop: true }));

const players: Player[] = [];
for (let n = 0; n < playerCount; n++) {
  players.push(await Player.join(server.url, `zone-${Math.floor(n / perZone) % zones}`));
}
await sleep(Math.min(warmUpMs, 5000));
const tally = new Tally();
for (const player of players) player.tally = tally;
await phase(`${playerCount} moving players, ${perZone} to a zone`, true);
for (const player of players) player.rest();
await sleep(1000);

const reactions = tally.reactions.toSorted((a, b) => a - b);
const at = (share: number) => reactions[Math.ceil(share * reactions.length) - 1] ?? NaN;
const unanswered = tally.asked - tally.outOfReach - reactions.length;
const spread = `p50 ${at(0.5).toFixed(1)} ms, p99 ${at(0.99).toFixed(1)} ms, max ${at(1).toFixed(1)} ms`;
line('reaction', `${spread} ${verdict(at(0.99), TARGETS.reactionP99)}`);
line('questions', `${tally.asked}: ${tally.outOfReach} out of reach, ${unanswered} unanswered`);
line('players', `${tally.messages} events heard, ${tally.disconnected} disconnected`);
// A missed target is a figure; a lost message is a fault.
process.exit(unanswered + tally.disconnected > 0 || reactions.length === 0 ? 1 : 0);
