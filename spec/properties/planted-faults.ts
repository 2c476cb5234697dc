// Tests the property suite: plants one fault at a time in a copy of src, and expects a failure.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

interface Fault {
  title: string;
  file: string;
  /** Must occur exactly once in the file. */
  find: string;
  replace: string;
}

const FAULTS: Fault[] = [
  {
    title: 'a stop that arrives during a suspension is forgotten',
    file: 'kernel/lifecycle.ts',
    find: 'agent.update(place, Bit.GoAsked, Bit.StopAsked);',
    replace: '',
  },
  {
    title: 'a parent does not wait for its stopping children',
    file: 'kernel/lifecycle.ts',
    find: 'if (nextActive(agent, place) !== undefined) return false;',
    replace: 'if (nextActive(agent, place) !== undefined) return true;',
  },
  {
    title: 'stop runs twice for one init',
    file: 'kernel/work/phases.ts',
    find: 'if (!(word & Bit.OwesStop)) return false;',
    replace: '',
  },
  {
    title: 'destroy skips the stop hooks that it owes',
    file: 'kernel/work/phases.ts',
    find: "if (typeof stop !== 'function') return;",
    replace: 'return;',
  },
  {
    title: 'cancelled work stays subscribed',
    file: 'kernel/work/task.ts',
    find: 'this.pending?.subscription?.unsubscribe();',
    replace: '',
  },
  {
    title: 'a met deadline keeps its timer',
    file: 'kernel/work/task.ts',
    find: 'this.pending?.deadline?.cancel();',
    replace: '',
  },
  {
    title: 'a stopped node keeps its timers',
    file: 'kernel/holdings.ts',
    find: 'effect(agent, clearAlarm, alarms[index]!);',
    replace: ';',
  },
  {
    title: 'a stream guard stays subscribed',
    file: 'kernel/guards/hosted.ts',
    find: 'agent.more.streams?.get(site)?.unsubscribe();',
    replace: '',
  },
  {
    title: 'a write misses the first guard that reads its key',
    file: 'kernel/guards/invalidate.ts',
    find: 'let index = 0; index < sites.length',
    replace: 'let index = 1; index < sites.length',
  },
  {
    title: 'a selector hands over before the outgoing branch is done',
    file: 'nodes/composites/selector.ts',
    find: 'n.halt(active, how);',
    replace: '(n.halt(active, how), n.run(n.cursor));',
  },
  {
    title: 'a consume that is stopped loses its item',
    file: 'nodes/decorators/consume.ts',
    find: "outcome === 'stopped' && requeue",
    replace: 'false',
  },
  {
    title: 'a consume gives back an item that it has completed',
    file: 'nodes/decorators/consume.ts',
    find: "outcome === 'stopped' && requeue",
    replace: 'requeue',
  },
  {
    title: 'a route goes on although an effect has written a key',
    file: 'kernel/routes/travel.ts',
    find: 'step.after(agent.flags & Flag.HasNews ? ~answer : answer)',
    replace: 'step.after(answer)',
  },
  {
    title: 'a route goes on although a command has come',
    file: 'kernel/routes/scout.ts',
    find: '(agent.flags & CIRCUMSTANCES) !== manner',
    replace: '(agent.flags & CIRCUMSTANCES & ~Flag.HasMail) !== manner',
  },
  {
    title: 'an agent on a route hears only of the keys that it had read at its start',
    file: 'kernel/routes/news.ts',
    find: 'agent.binding.layout.tracker.readers[key.index] === undefined',
    replace: '!situation.heeds(key)',
  },
];

const root = join(__dirname, '../..');
const copy = mkdtempSync(join(tmpdir(), 'planted-faults-'));

/** A fault in the routes is for the routes properties to catch. */
const suiteFor = (file: string) => (file.startsWith('kernel/routes/') ? 'routes' : 'lifecycle');

function runSuite(suite: string) {
  const jest = [require.resolve('jest/bin/jest'), '--runInBand', '--bail', `spec/properties/${suite}.spec`];
  const { status, stderr } = spawnSync(process.execPath, jest, {
    cwd: copy,
    encoding: 'utf8',
    timeout: 120_000,
  });
  // A crash or a compile error is no catch: only a broken rule counts.
  return { passed: status === 0, broken: /Broken: (.*)/.exec(stderr)?.[1], output: stderr };
}

function brokenBy({ title, file, find, replace }: Fault): string | undefined {
  const path = join(copy, 'src', file);
  const source = readFileSync(path, 'utf8');
  const parts = source.split(find);
  if (parts.length !== 2) {
    throw new Error(`"${title}" needs \`${find}\` exactly once in src/${file}. Update it in ${__filename}.`);
  }
  writeFileSync(path, parts.join(replace));
  const { broken } = runSuite(suiteFor(file));
  writeFileSync(path, source);
  return broken;
}

try {
  for (const entry of ['src', 'spec/properties', 'package.json', 'tsconfig.json']) {
    cpSync(join(root, entry), join(copy, entry), { recursive: true });
  }
  symlinkSync(join(root, 'node_modules'), join(copy, 'node_modules'), 'junction');
  const clean = runSuite('(lifecycle|routes)');
  if (!clean.passed) throw new Error(`The suite fails with no fault planted:\n${clean.output}`);
  for (const fault of FAULTS) {
    const rule = brokenBy(fault);
    console.log(rule ? `caught  ${fault.title} (${rule})` : `MISSED  ${fault.title}`);
    if (!rule) process.exitCode = 1;
  }
} finally {
  rmSync(copy, { recursive: true });
}
