import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { readRecords } from '@driftgraph/datasets';
import { type Browser, chromium, type Page } from 'playwright-core';
import { afterAll, expect, test } from 'vitest';

const executablePath = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser'].map((name) => join(folder, name)))
  .find(existsSync);
const QUIET_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

const folder = mkdtempSync(join(tmpdir(), 'driftgraph-report-'));
let browser: Browser | undefined;
afterAll(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

type Open = (text: string, options?: { name?: string; hash?: string }) => Promise<void>;

/**
 * `open` writes a file and opens it from the disk in headless Chromium. The test also fails on any
 * error, dialog or request.
 */
export function testInBrowser(title: string, body: (page: Page, open: Open) => Promise<void>) {
  test(title, async ({ skip }) => {
    if (!executablePath) {
      console.warn(`Skipped "${title}": there is no chromium on the PATH.`);
      skip();
    }
    browser ??= await chromium.launch({ executablePath, args: QUIET_FLAGS });
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, offline: true });
    const faults: string[] = [];
    const opened: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    page.on('dialog', (dialog) => faults.push(dialog.message()) && dialog.dismiss());
    page.on('request', (request) => opened.includes(request.url()) || faults.push(request.url()));
    await body(page, async (text, { name = 'report.html', hash = '' } = {}) => {
      const url = pathToFileURL(join(folder, `${opened.length}-${name}`));
      opened.push(url.href);
      writeFileSync(url, text);
      await page.goto(url.href + hash);
      if (name.endsWith('.html')) await page.waitForSelector('main');
    });
    await page.close();
    expect(faults).toEqual([]);
  });
}

/** The path of what the button of that name downloads. */
async function downloadPath(page: Page, name: string): Promise<string> {
  const [file] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name, exact: true }).click(),
  ]);
  return file.path();
}

export const download = async (page: Page, name: string) =>
  readFileSync(await downloadPath(page, name));

/** The rows of a list's CSV download. */
export const downloadRows = async (page: Page, list: string) =>
  (await readRecords(await downloadPath(page, `CSV: ${list}`))).rows;

/** The text of the cells that a list shows. */
export async function shownRows(page: Page, list: string): Promise<string[][]> {
  const table = page.getByRole('table', { name: list, exact: true });
  return table.evaluate(({ tBodies }) =>
    [...tBodies[0].rows].map(({ cells }) => [...cells].map((cell) => cell.textContent)),
  );
}

/** Changes the selection, and waits for the page to follow. */
export const choose = (page: Page, selection: Record<string, string | number>) =>
  page.evaluate((chosen) => {
    location.hash = new URLSearchParams(chosen).toString();
    return new Promise((done) => addEventListener('hashchange', () => setTimeout(done)));
  }, selection);
