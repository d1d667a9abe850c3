import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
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

/** Opens a file in headless Chromium. The test also fails on any error, dialog or request. */
export function testInBrowser(
  title: string,
  [name, render]: [string, () => string],
  body: (page: Page) => Promise<void>,
) {
  test(title, async ({ skip }) => {
    if (!executablePath) {
      console.warn(`Skipped "${title}": there is no chromium on the PATH.`);
      skip();
    }
    browser ??= await chromium.launch({ executablePath, args: QUIET_FLAGS });
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, offline: true });
    const url = pathToFileURL(join(folder, name));
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => faults.push(message.text()));
    page.on('dialog', (dialog) => faults.push(dialog.message()) && dialog.dismiss());
    page.on('request', (request) => request.url() !== url.href && faults.push(request.url()));
    writeFileSync(url, render());
    await page.goto(url.href);
    await body(page);
    await page.close();
    expect(faults).toEqual([]);
  });
}
