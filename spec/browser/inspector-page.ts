import type { Browser, Locator, Page } from 'playwright-core';
import { serveInspector, type InspectorServer } from 'rx-behavior-tree/inspector';
import { launchBrowser, openPage } from './browsers.js';
import { playEvening, town } from './inspector-worlds.js';

// One page of the inspector for each test, and ways to find its parts.

export let browser: Browser;
export let server: InspectorServer | undefined;
export let page: Page;
let problems: string[];

beforeAll(async () => void (browser = await launchBrowser()));
afterAll(() => browser.close());
afterEach(async () => {
  await page.close();
  await server?.close();
  expect(problems).toEqual([]);
});

export async function open(url: string, viewport = { width: 1440, height: 900 }) {
  ({ page, problems } = await openPage(browser, url, { viewport }));
}

/** `before` plays once the inspector is attached, and before the page opens. */
export async function inspect(
  world: Parameters<typeof serveInspector>[0],
  { before = () => {}, viewport = undefined, options = {} } = {},
) {
  server = await serveInspector(world, options);
  before();
  await open(server.url, viewport);
  await page.getByRole('treeitem').first().waitFor();
}

export const button = (name: string | RegExp) => page.getByRole('button', { name, exact: true });
export const node = (name: string) => page.getByRole('treeitem', { name, exact: true });
export const key = (name: string) => page.locator('.key', { hasText: name });
export const lane = (name: string) => page.locator('.lane', { hasText: name });
export const tab = (name: string) => page.getByRole('tab', { name }).click();
export const shows = (where: Locator, hasText: string | RegExp) =>
  where.filter({ hasText }).first().waitFor();

export async function inspectEvening() {
  const scene = town();
  await inspect(scene.world);
  playEvening(scene);
  await node('charge, running').waitFor();
  return scene;
}
