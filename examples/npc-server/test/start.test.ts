import assert from 'node:assert/strict';
import { readdir } from 'node:fs/promises';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { Child, freePort } from './support/child.js';
import { Site, until } from './support/harness.js';

test('a SIGTERM sent to `npm start` reaches the server, which saves', { timeout: 60_000 }, async (t) => {
  const { saveDir } = await Site.create(t);
  const PORT = String(await freePort());
  const npm = new Child('npm', ['start'], {
    cwd: fileURLToPath(new URL('..', import.meta.url)),
    env: { PATH: process.env.PATH, PORT, SAVE_DIR: saveDir, ZONES: '1', NPCS_PER_ZONE: '1' },
    detached: true,
  });
  t.after(() => npm.killGroup());
  await until(async () => {
    const response = await fetch(`http://127.0.0.1:${PORT}/health`);
    return (await response.json()).status === 'ok';
  }, 'the zone runs');
  assert.equal(await npm.stop('SIGTERM'), 0);
  assert.deepEqual(await readdir(saveDir), ['zone-0.json']);
});
