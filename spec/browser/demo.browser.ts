import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { MAP } from '../../examples/village/game/map.js';
import { launchBrowser, openPage } from './browsers.js';

const PLAYER_HAT = [0x2f, 0x7d, 0x5b];
const CORA_PLUME = [0xf5, 0x8f, 0xc0];
const BAKER_COAT = [0xf3, 0xe6, 0xcf];
const ALARM_RED = [0xdd, 0x4b, 0x3e];

let server, url, browser, page, problems;

beforeAll(async () => {
  server = spawn(process.execPath, [join(__dirname, '../../examples/village/serve.mjs')], {
    stdio: ['ignore', 'pipe', 'inherit'],
    env: { ...process.env, PORT: '0' },
  });
  [url] = /http:\S+/.exec(String(await once(server.stdout, 'data')));
  browser = await launchBrowser();
});
afterAll(async () => {
  server.kill();
  await browser?.close();
});
beforeEach(async () => {
  ({ page, problems } = await openPage(browser, url));
  await eventually(() => find(PLAYER_HAT));
});
afterEach(async () => {
  await page.close();
  expect(problems).toEqual([]);
});

async function eventually(look) {
  for (let tries = 0; tries < 300; tries++) {
    const seen = await look();
    if (seen) return seen;
    await page.waitForTimeout(100);
  }
  throw new Error(`Never came true: ${look}`);
}

/** The first place on the map, above `bottom`, that has exactly this colour. */
function find(color, bottom = MAP.height) {
  return page.locator('#village').evaluate(
    (canvas, { color, bottom, width }) => {
      const scale = canvas.width / width;
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, bottom * scale);
      for (let i = 0; i < data.length / 4; i++) {
        if (color.every((value, channel) => data[i * 4 + channel] === value)) {
          return { x: (i % canvas.width) / scale, y: i / canvas.width / scale };
        }
      }
    },
    { color, bottom, width: MAP.width },
  );
}

async function clickMap({ x, y }) {
  const scale = (await page.locator('#village').boundingBox()).width / MAP.width;
  await page.click('#village', { position: { x: x * scale, y: y * scale } });
}

/** The canvas, a few frames from now. */
function picture() {
  return page.locator('#village').evaluate(async (canvas) => {
    for (let i = 0; i < 5; i++) await new Promise(requestAnimationFrame);
    return canvas.toDataURL();
  });
}

const press = (name) => page.locator('#buttons').getByRole('button', { name }).click();

describe('the village demo', () => {
  it('is served on loopback', () => {
    expect(new URL(url).hostname).toBe('127.0.0.1');
  });

  it('stands still while it is paused, and moves in slow motion', async () => {
    await press('Pause');
    const paused = await picture();
    expect((await picture()) === paused).toBe(true);
    await press('Slow motion');
    await press('Pause');
    expect((await picture()) === paused).toBe(false);
  });

  it('walks the player while a key is held', async () => {
    const start = await find(PLAYER_HAT);
    await page.keyboard.down('a');
    await eventually(async () => (await find(PLAYER_HAT))?.x < start.x - 30);
    await page.keyboard.up('a');
    await picture();
    const halted = await find(PLAYER_HAT);
    await picture();
    expect(await find(PLAYER_HAT)).toEqual(halted);
  });

  it('sounds the alarm when a stone leads a guard to the player', async () => {
    expect(await find(ALARM_RED, 40)).toBeUndefined();
    await clickMap({ x: 290, y: 450 });
    await eventually(() => find(ALARM_RED, 40));
  });

  it('shows a clicked guard in the inspector', async () => {
    const shown = (name) =>
      page.locator('#inspector').getByText(name, { exact: true }).filter({ visible: true });
    await shown('Bram').waitFor();
    await press('Pause');
    await picture();
    const plume = await find(CORA_PLUME);
    await clickMap({ x: plume.x, y: plume.y + 20 });
    await shown('Cora').waitFor();
    expect(await shown('Bram').count()).toBe(0);
  });

  it('shows the baker and her script in the inspector when she is clicked', async () => {
    await press('Pause');
    await picture();
    const coat = await find(BAKER_COAT);
    await clickMap({ x: coat.x + 5, y: coat.y + 4 });
    for (const text of ['Greta', 'day'])
      await page
        .locator('#inspector')
        .getByText(text, { exact: true })
        .filter({ visible: true })
        .first()
        .waitFor();
  });

  it('has one pause and one selection for the map and the inspector', async () => {
    const inspector = page.locator('#inspector');
    await press('Pause');
    await inspector.getByText('Paused by the game.').waitFor();
    await inspector.getByRole('button', { name: 'Resume' }).click();
    await page.locator('#pause[aria-pressed=false]').waitFor();
    await inspector.getByRole('button', { name: 'Pause' }).click();
    await page.locator('#pause[aria-pressed=true]').waitFor();
    const withBram = await picture();
    await inspector.getByRole('button', { name: 'Agents' }).click();
    await inspector.getByRole('option', { name: 'Cora' }).click();
    expect((await picture()) === withBram).toBe(false);
  });

  it("changes the baker's tree while she runs, keeps that through a reload of the page, and gets it on a save", async () => {
    await page.getByRole('button', { name: 'Edit baker.json' }).click();
    await page.getByRole('treeitem', { name: 'day, running' }).click();
    await page.getByLabel('node', { exact: true }).fill('bake');
    await page.keyboard.press('Enter');
    await page.getByRole('treeitem', { name: 'bake, running' }).waitFor();
    await page.reload();
    await page.getByRole('button', { name: 'Edit baker.json' }).click();
    await page.getByRole('treeitem', { name: 'bake, running' }).waitFor();
    await page.getByRole('button', { name: 'Save' }).click();
    await page.locator('.saved', { hasText: /^Saved/ }).waitFor();
    expect(await page.evaluate('sessionStorage.baker')).toContain('"child": "bake"');
  });

  it('picks any guard of 10,000 with Shift', async () => {
    await page.locator('#crowd').press('End');
    await press('Pause');
    await page.click('#village', { modifiers: ['Shift'] });
    await page.locator('.tree h2', { hasText: /^Recruit \d+$/ }).waitFor();
  });

  it('throws a stone by keyboard', async () => {
    await page.keyboard.press('p');
    const before = await picture();
    await page.keyboard.press('Space');
    expect((await picture()) === before).toBe(false);
  });

  it('times both evaluations with 10,000 guards', async () => {
    await page.locator('#crowd').press('End');
    expect(await page.textContent('#crowd-size')).toBe('10,000 guards');
    await eventually(async () => (await page.textContent('#frame-time')).endsWith('ms'));
    for (const id of ['#events-time', '#frame-time'])
      expect(await page.textContent(id)).toMatch(/^\d+\.\d\d ms$/);
  });

  // Firefox cannot be told to change its colour scheme.
  (process.env.TEST_BROWSER === 'firefox' ? it.skip : it)(
    'turns to night with a dark colour scheme',
    async () => {
      const grass = [0xab, 0xd3, 0x85];
      expect(await find(grass)).toBeDefined();
      await page.emulateMedia({ colorScheme: 'dark' });
      await picture();
      expect(await find(grass)).toBeUndefined();
    },
  );
});
