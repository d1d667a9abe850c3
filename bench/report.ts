// The report of a run on 150,000 nodes: its share of the run, its size, and its speed in Chromium.
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { median } from 'd3-array';
import { chromium } from 'playwright-core';
import { runCli, scratchFolder, secondsOf } from './harness.ts';

using folder = scratchFolder();
const [events, out] = ['events.csv', 'run'].map((name) => join(folder.path, name));
runCli('sample', '--out', folder.path, '--nodes', 150_000, '--communities', 50, '--force');
const { json } = runCli('cluster', events, '--backbone', 'none', '--out', out);
const { report, total }: Record<string, number> = json.seconds;
const file = join(out, 'report.html');
console.log(
  `${json.events} events: ${(statSync(file).size / 1e6).toFixed(1)} MB in ${report.toFixed(2)} s, ${((100 * report) / total).toFixed(1)}% of a run without an embedding`,
);

const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
const args = ['--disable-gpu', '--disable-background-networking', '--disable-component-update'];
const browser = await chromium.launch({ executablePath, args });
const page = await browser.newPage({ viewport: { width: 1366, height: 900 }, offline: true });
const opening = await secondsOf(async () => {
  await page.goto(pathToFileURL(file).href);
  await page.waitForSelector('canvas');
});
console.log(`Usable after ${opening.toFixed(2)} s`);

for (let zoom = 1; zoom <= 32; zoom *= 2) {
  const frames = await page.locator('canvas').evaluate(async (canvas) => {
    const ends: number[] = [];
    for (let step = 0; step < 30; step++) {
      const key = step % 2 ? 'ArrowLeft' : 'ArrowRight';
      canvas.dispatchEvent(new KeyboardEvent('keydown', { key }));
      ends.push(await new Promise(requestAnimationFrame));
    }
    return ends.slice(1).map((end, step) => end - ends[step]);
  });
  console.log(`Panning at ${zoom}×, without a GPU: ${median(frames)?.toFixed(0)} ms a frame`);
  await page.press('canvas', '+');
}
await browser.close();
