import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, firefox, type Browser, type BrowserContextOptions, type Page } from 'playwright-core';

/** Some tests end a command as Ctrl+C does. */
const OPTIONS = { handleSIGINT: false };

function find(name: string, programs: readonly string[]): string {
  const variable = name.toUpperCase();
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = programs.flatMap((program) => folders.map((folder) => join(folder, program)));
  const found = process.env[variable] ?? onPath.find(existsSync);
  if (!found) throw new Error(`The browser tests need ${name}: put it on PATH, or its path in ${variable}.`);
  return found;
}

/** Starts headless Chromium, which makes no connections of its own, or with `TEST_BROWSER=firefox`, Firefox. */
export function launchBrowser(): Promise<Browser> {
  // This channel drives a Firefox as Mozilla makes it, and not Playwright's own build. Playwright is held at
  // 1.64, since later ones send a command that Firefox ESR lacks.
  if (process.env.TEST_BROWSER === 'firefox')
    return firefox.launch({
      ...OPTIONS,
      channel: 'moz-firefox',
      executablePath: find('Firefox', ['firefox-esr', 'firefox']),
    });
  return chromium.launch({
    ...OPTIONS,
    executablePath: find('Chromium', ['chromium', 'chromium-browser', 'google-chrome']),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
    ],
  });
}

/** Opens `url` in a page of its own. `problems` collects what the page throws or logs as an error. */
export async function openPage(
  browser: Browser,
  url: string,
  options: BrowserContextOptions = {},
): Promise<{ page: Page; problems: string[] }> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
  const problems: string[] = [];
  page.setDefaultTimeout(20_000);
  // The inspector's page keeps trying to reach a server that has gone.
  const note = (text: string) => text.includes('ws://') || problems.push(text);
  page.on('pageerror', (error) => note(String(error)));
  page.on('console', (message) => message.type() === 'error' && note(message.text()));
  await page.goto(url);
  return { page, problems };
}
