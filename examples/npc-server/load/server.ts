import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Health } from '../src/http/health.js';
import type { Order, Usage } from './probe.js';

/** A server that the load test started, and which ends when the load test does. */
export interface ServerUnderLoad {
  url: string;
  measure(order: Order): Promise<Usage>;
  /** The samples of `/metrics` that have no label, by name. */
  scrape(): Promise<Record<string, number>>;
}

async function freePort(): Promise<number> {
  const holder = createServer().listen(0, '127.0.0.1');
  await once(holder, 'listening');
  const { port } = holder.address() as AddressInfo;
  await once(holder.close(), 'close');
  return port;
}

/** Starts the real server on loopback with an empty save folder. It inherits no setting, so no Redis either. */
export async function startServer(
  zones: number,
  npcsPerZone: number,
  savePeriodMs: number,
): Promise<ServerUnderLoad> {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const folder = mkdtempSync(join(tmpdir(), 'npc-load-'));
  const child = fork(new URL('../src/main.ts', import.meta.url), {
    execArgv: [...process.execArgv, '--import', import.meta.resolve('./probe.ts')],
    env: {
      HOST: '127.0.0.1',
      PORT: `${port}`,
      SAVE_DIR: folder,
      ZONES: `${zones}`,
      NPCS_PER_ZONE: `${npcsPerZone}`,
      SAVE_PERIOD_MS: `${savePeriodMs}`,
    },
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  });
  child.on('exit', (code, signal) => {
    throw new Error(`The server ended with ${code ?? signal}.`);
  });
  process.on('exit', () => {
    child.kill('SIGKILL');
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });

  const openZones = () =>
    fetch(`${url}/health`).then(
      async (response) => ((await response.json()) as Health).zones,
      () => 0,
    );
  while ((await openZones()) < zones) await sleep(250);

  return {
    url,
    async measure(order) {
      child.send(order);
      return (await once(child, 'message'))[0];
    },
    async scrape() {
      const text = await (await fetch(`${url}/metrics`)).text();
      return Object.fromEntries(
        [...text.matchAll(/^(\w+) (\S+)$/gm)].map(([, name, value]) => [name, Number(value)]),
      );
    },
  };
}
