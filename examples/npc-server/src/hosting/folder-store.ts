import { mkdir, mkdtemp, open, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { lock } from 'proper-lockfile';
import type { Claim, Store } from './store.js';

const DRAFTS_PREFIX = '.drafts-';

/**
 * Saves as files, for one process. A lock keeps a second process out. One that was only paused while its lock
 * ran out cannot write either: saves are renamed out of a drafts folder, which the next process removes.
 */
export class FolderStore implements Store {
  private constructor(
    private readonly folder: string,
    private readonly drafts: string,
    private readonly unlock: () => Promise<void>,
  ) {}

  /** Waits a few seconds for the lock of a killed process to run out. `onLost` hears if ours is taken. */
  static async open(saveDir: string, onLost: (error: Error) => void): Promise<FolderStore> {
    const folder = path.resolve(saveDir);
    await mkdir(folder, { recursive: true });
    const unlock = await lock(folder, {
      lockfilePath: path.join(folder, '.lock'),
      stale: 4000,
      update: 1000,
      retries: { retries: 24, factor: 1, minTimeout: 250 },
      onCompromised: (cause) => onLost(new Error(`The lock on ${folder} is lost: ${cause.message}`)),
    }).catch((error: NodeJS.ErrnoException) => {
      throw error.code === 'ELOCKED' ? new Error(`Another server is saving to ${folder}`) : error;
    });
    for (const name of await readdir(folder)) {
      if (name.startsWith(DRAFTS_PREFIX)) await rm(path.join(folder, name), { recursive: true });
    }
    return new FolderStore(folder, await mkdtemp(path.join(folder, DRAFTS_PREFIX)), unlock);
  }

  async owners(): Promise<Map<string, string>> {
    return new Map();
  }

  async claim(zoneId: string): Promise<Claim> {
    const file = path.join(this.folder, `${zoneId}.json`);
    const draft = path.join(this.drafts, `${zoneId}.json`);
    return {
      place: file,
      read: () =>
        readFile(file, 'utf8').catch((error: NodeJS.ErrnoException) => {
          if (error.code === 'ENOENT') return undefined;
          throw error;
        }),
      write: async (bytes) => {
        await writeFile(draft, bytes, { flush: true });
        await rename(draft, file);
        await this.flushFolder();
      },
      release: async () => {},
    };
  }

  async close(): Promise<void> {
    await rm(this.drafts, { recursive: true, force: true });
    await this.unlock();
  }

  /** A rename survives a power cut only once its folder is flushed. Windows has no call for that. */
  private async flushFolder(): Promise<void> {
    if (process.platform === 'win32') return;
    const handle = await open(this.folder);
    await handle.sync().finally(() => handle.close());
  }
}
