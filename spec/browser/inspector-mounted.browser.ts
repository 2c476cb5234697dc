import type { Browser, Page } from 'playwright-core';
import { ignoreElements, merge } from 'rxjs';
import * as bt from 'rx-behavior-tree';
import { serveInspector, type InspectorServer } from 'rx-behavior-tree/inspector';
import { record } from 'rx-behavior-tree/persistence';
import { launchBrowser, openPage } from './browsers.js';

let browser: Browser;
let server: InspectorServer;
let page: Page;
let problems: string[];

beforeAll(async () => void (browser = await launchBrowser()));
afterAll(() => browser.close());
afterEach(async () => {
  await page.close();
  await server.close();
  expect(problems).toEqual([]);
});

async function inspect(subject: Parameters<typeof serveInspector>[0]) {
  server = await serveInspector(subject);
  ({ page, problems } = await openPage(browser, server.url));
  await page.getByRole('treeitem').first().waitFor();
}

function worldOf(root) {
  const world = bt.createWorld({ clock: 'manual' });
  return { world, agent: world.spawn(bt.defineTree<any>({ job: 'dig', ms: 0, list: [500, 900] }, root)) };
}

const step = (name: string, ms = 1000) => bt.wait(ms, { name });
const node = (name: string) => page.getByRole('treeitem', { name, exact: true });
const lanes = () => page.locator('.lane-name').allTextContents();
/** The tree's cards, each after a dot for each ancestor. */
const cards = () =>
  page
    .getByRole('treeitem')
    .evaluateAll((all) =>
      all.map(({ ariaLevel, ariaLabel }) => '.'.repeat(Number(ariaLevel) - 1) + ariaLabel),
    );

test.each(['a live world', 'a recording'])(
  'in %s, steps are under their script in the tree and the timeline, as they were at the chosen time',
  async (subject) => {
    const { world } = worldOf(
      bt.action(
        function* () {
          yield step('<img src=x>');
          yield bt.sequence([step('walk'), step('sell')], { name: 'market' });
        },
        { name: 'day' },
      ),
    );
    const recorder = record(world);
    if (subject === 'a live world') await inspect(world);
    world.advance(2500);
    if (subject === 'a recording') await inspect(recorder.take());
    await node('sell, running').waitFor();
    expect(await cards()).toEqual([
      'day, running',
      '.<img src=x>, success',
      '.market, running',
      '..walk, success',
      '..sell, running',
    ]);
    expect(await lanes()).toEqual(['day', '<img src=x>', 'market', 'walk', 'sell']);
    await page.getByRole('slider').fill('500');
    await node('<img src=x>, running').waitFor();
    await node('market, none').waitFor();
    expect(await page.locator('img').count()).toBe(0);
  },
);

test('a subtree shows the node that it runs, and the one that it ran before', async () => {
  const { world, agent } = worldOf(bt.subtree((bb: any) => step(bb.job)));
  await inspect(world);
  agent.blackboard.set('job', 'chop');
  await node('chop, running').waitFor();
  expect(await cards()).toEqual([
    'subtree, running',
    '.mounted, running',
    '..dig, stopped',
    '..chop, running',
  ]);
});

test('each run of a concurrent forEach has its own card', async () => {
  const carry = bt.wait((bb: any) => bb.ms, { name: 'carry' });
  const { world } = worldOf(bt.forEach<any>('list', carry, { into: 'ms', concurrency: 2 }));
  await inspect(world);
  world.advance(600);
  await node('carry, success').waitFor();
  await node('carry, running').waitFor();
});

test('a node that runs twice at once is active until its last run is done', async () => {
  const lengths = [500, 900];
  const carry = bt.wait(() => lengths.shift()!, { name: 'carry' });
  const both = (parent) => merge(bt.run(carry, { parent }), bt.run(carry, { parent })).pipe(ignoreElements());
  const { world } = worldOf(bt.action(both, { name: 'both' }));
  await inspect(world);
  world.advance(1000);
  await node('carry, success').waitFor();
  await page.getByRole('slider').fill('700');
  await node('carry, running').waitFor();
  expect(await cards()).toEqual(['both, running', '.carry, running']);
});

test('of endless fresh steps, the tree shows the latest, and the view forgets the oldest', async () => {
  const { world } = worldOf(
    bt.action(function* () {
      for (let count = 0; ; count++) yield step(`step ${count}`, 100);
    }),
  );
  await inspect(world);
  for (let count = 1000; count <= 12_000; count += 1000) {
    world.advance(100_000);
    await node(`step ${count}, running`).waitFor();
    if (count === 9000) await node('step 8999, success').click();
  }
  expect(await page.getByRole('status').textContent()).toBe('');
  expect(await page.getByRole('treeitem', { selected: true }).textContent()).toContain('step 8999');
  expect(await cards()).toHaveLength(11);

  await page.getByRole('slider').fill('700050');
  await node('step 7000, running').waitFor();
  expect((await cards()).slice(1, 3)).toEqual(['.step 6992, success', '.step 6993, success']);

  await page.getByRole('tree').press('ArrowLeft');
  await page.getByRole('tree').press('Enter');
  expect(Number(await page.locator('.card.folded .fold').textContent())).toBeLessThanOrEqual(10_001);
});
