import { renderChart, renderReport } from '@driftgraph/report';
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { testInBrowser } from './browser.ts';
import { fixedReport, graph, ODD_IDS, timelineReport, truth } from './samples.ts';

const fixed: [string, () => string] = ['fixed.html', () => renderReport(fixedReport)];
const timeline: [string, () => string] = ['timeline.html', () => renderReport(timelineReport)];

async function search(page: Page, query: string) {
  await page.locator('#map button').first().waitFor();
  await page.fill('#search', query);
  return page.locator('#node h3').allTextContents();
}

const picture = (page: Page) => page.locator('canvas').evaluate((canvas) => canvas.toDataURL());

testInBrowser('ids stay text everywhere, and can be searched for', fixed, async (page) => {
  for (const id of ODD_IDS) expect(await search(page, id)).toEqual([id]);
  expect(await page.textContent('h1')).toBe(ODD_IDS[0]);
  expect(await page.locator('img, b').count()).toBe(0);
  expect(await page.locator('script').count()).toBe(2);
  await page.locator('td .node', { hasText: ODD_IDS[1] }).click();
  expect(await page.textContent('#node h3')).toBe(ODD_IDS[1]);
});

testInBrowser('search forgives case and accents, and names the cluster', fixed, async (page) => {
  expect(await search(page, 'ZOE')).toEqual([ODD_IDS[3]]);
  expect(await search(page, 'n77')).toEqual(['n77']);
  expect(await page.textContent('#node p .chip')).toBe(String(truth[0][77]));
  expect(await search(page, 'nobody')).toEqual([]);
  expect(await page.textContent('#matches')).toBe('No node matches.');
});

testInBrowser('the node beside each label of the map is in that cluster', fixed, async (page) => {
  await search(page, '');
  const found = await page.evaluate(() => {
    const canvas = document.querySelector('canvas');
    return [...document.querySelectorAll('#map button')].map((label) => {
      const { x, y, width, height } = label.getBoundingClientRect();
      const at = { clientX: x + width / 2, clientY: y + height / 2 };
      canvas.dispatchEvent(new MouseEvent('click', at));
      return Number(document.querySelector('#node p .chip')?.textContent);
    });
  });
  expect(found).toEqual([...Array(40).keys()]);
});

testInBrowser('a node’s path shows in words and in the flow', timeline, async (page) => {
  await search(page, graph.ids[truth[0].lastIndexOf(7)]);
  expect(await page.locator('#node li').allTextContents()).toEqual([
    '7 windows 0–2 from 0',
    '2 windows 3–5 from 6000',
  ]);
  expect((await page.getAttribute('#trail', 'd'))?.match(/C/g)).toHaveLength(5);
});

testInBrowser('the map follows the window, the highlight and the theme', timeline, async (page) => {
  await search(page, '');
  const before = await picture(page);
  await page.fill('#window', '4');
  expect(await page.locator('#map button:visible').count()).toBe(39);
  await page.click('td .chip[data-pick="5"]');
  expect(await page.locator('tr[data-cluster]:not(.faded)').count()).toBe(1);
  const light = await picture(page);
  expect(light).not.toBe(before);
  await page.emulateMedia({ colorScheme: 'dark' });
  await expect.poll(() => picture(page), { timeout: 30_000 }).not.toBe(light);
  for (const width of [1366, 420]) {
    await page.setViewportSize({ width, height: 768 });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
  }
});

const series = [{ name: ODD_IDS[0], y: [1, 2], labels: ODD_IDS }];
const chart = () => renderChart({ kind: 'scatter', title: ODD_IDS[3], series });
testInBrowser('a chart is a valid SVG file', ['chart.svg', chart], async (page) => {
  expect(await page.locator('parsererror').count()).toBe(0);
  expect(await page.locator('text').allTextContents()).toContain(ODD_IDS[1]);
});
