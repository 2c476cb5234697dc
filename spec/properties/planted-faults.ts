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
    file: 'runtime/lifecycle/halting.ts',
    find: 'agent.update(node, 0, Flag.StopRequested);',
    replace: '',
  },
  {
    title: 'a parent does not wait for its stopping children',
    file: 'runtime/lifecycle/halting.ts',
    find: 'isFinished = !awaitsChildren(agent, node);',
    replace: 'isFinished = true;',
  },
  {
    title: 'stop runs twice for one init',
    file: 'runtime/lifecycle/phases.ts',
    find: '!(flags & Flag.OwesStop) || perform',
    replace: 'perform',
  },
  {
    title: 'destroy skips the stop hooks that it owes',
    file: 'runtime/lifecycle/phases.ts',
    find: 'if (flags & Flag.CleaningUp) return true;',
    replace: 'if (flags & (Flag.CleaningUp | Flag.Aborting)) return true;',
  },
  {
    title: 'cancelled work stays subscribed',
    file: 'runtime/work/task.ts',
    find: 'this.control?.subscription?.unsubscribe();',
    replace: '',
  },
  {
    title: 'cancelled work can still write',
    file: 'runtime/work/task.ts',
    find: 'this.more.isOver = true;',
    replace: '',
  },
  {
    title: 'a met deadline keeps its timer',
    file: 'runtime/work/task.ts',
    find: 'this.control?.deadline?.cancel();',
    replace: '',
  },
  {
    title: 'a stopped node keeps its timers',
    file: 'runtime/timers.ts',
    find: 'wakeTimerOf(agent, node)?.cancel();',
    replace: '',
  },
  {
    title: 'a stream guard stays subscribed',
    file: 'runtime/guards/hosted.ts',
    find: 'agent.more.streams?.get(guard)?.unsubscribe();',
    replace: ';',
  },
  {
    title: 'a write misses the first guard that reads its key',
    file: 'runtime/guards/invalidate.ts',
    find: 'let index = 0; index < homes.length',
    replace: 'let index = 1; index < homes.length',
  },
  {
    title: 'a selector hands over before the outgoing branch is done',
    file: 'nodes/composites/selector-reactive.ts',
    find: 'n.halt(active, how);',
    replace: '(n.halt(active, how), n.run(n.firstReady(active)));',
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
];

const root = join(__dirname, '../..');
const copy = mkdtempSync(join(tmpdir(), 'planted-faults-'));

function runSuite() {
  const jest = [require.resolve('jest/bin/jest'), '--runInBand', '--bail', 'spec/properties/lifecycle.spec'];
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
  const { broken } = runSuite();
  writeFileSync(path, source);
  return broken;
}

try {
  for (const entry of ['src', 'spec/properties', 'package.json', 'tsconfig.json']) {
    cpSync(join(root, entry), join(copy, entry), { recursive: true });
  }
  symlinkSync(join(root, 'node_modules'), join(copy, 'node_modules'), 'junction');
  const clean = runSuite();
  if (!clean.passed) throw new Error(`The suite fails with no fault planted:\n${clean.output}`);
  for (const fault of FAULTS) {
    const rule = brokenBy(fault);
    console.log(rule ? `caught  ${fault.title} (${rule})` : `MISSED  ${fault.title}`);
    if (!rule) process.exitCode = 1;
  }
} finally {
  rmSync(copy, { recursive: true });
}
