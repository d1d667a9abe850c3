import { renderChart, renderReport } from '@driftgraph/report';
import axeCore from 'axe-core';
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { choose, download, downloadRows, shownRows, testInBrowser } from './browser.ts';
import {
  fixedReport,
  forecastReport,
  graph,
  graphOf,
  MOVE,
  ODD_IDS,
  timelineReport,
  truth,
} from './samples.ts';

const [fixed, timeline, forecast] = [fixedReport, timelineReport, forecastReport].map(renderReport);
const eventually = (read: () => Promise<unknown>) => expect.poll(read, { timeout: 30_000 });
const cardTitle = (page: Page) => eventually(() => page.textContent('#card-title'));
const focused = (page: Page) =>
  page.evaluate(
    () => document.activeElement.getAttribute('aria-label') ?? document.activeElement.id,
  );

async function search(page: Page, query: string) {
  await page.fill('#search', query);
  return page.locator('search .link').allTextContents();
}

testInBrowser('ids stay text in the page and in its downloads', async (page, open) => {
  await open(fixed);
  for (const id of ODD_IDS) {
    await choose(page, { node: id });
    await cardTitle(page).toBe(id);
  }
  expect(await page.textContent('h1')).toBe(ODD_IDS[0]);
  expect(await page.locator('img, b:text("bold"), body script:nth-of-type(4)').count()).toBe(0);
  expect(String(await download(page, 'CSV: Table'))).toContain(",'=1+1,");
  const png = await download(page, `PNG: ${ODD_IDS[1]}`);
  expect(png.toString('latin1', 1, 4)).toBe('PNG');
  await open(String(await download(page, `SVG: ${ODD_IDS[1]}`)), { name: 'figure.svg' });
  expect(await page.locator('parsererror').count()).toBe(0);
  expect(await page.locator('text').allTextContents()).toEqual(
    expect.arrayContaining(ODD_IDS.slice(0, -1)),
  );
});

testInBrowser(
  'search forgives case, accents, separators and order, and hides no match',
  async (page, open) => {
    await open(fixed);
    const found = { ZOE: 3, 'south korea': 5, soren: 6, 'kierkegaard soren': 6, '=': 1 };
    for (const [query, node] of Object.entries(found))
      expect(await search(page, query)).toContain(ODD_IDS[node]);
    expect((await search(page, 'long')).sort()).toEqual(ODD_IDS.slice(7, 9));
    expect(await search(page, 'nobody')).toEqual([]);
    expect((await search(page, 'n77'))[0]).toBe('n77');
    await page.getByRole('button', { name: '5 more' }).click();
    expect(await page.locator('search .link').count()).toBe(11);
    await page.press('#search', 'Enter');
    await cardTitle(page).toBe('n77');
    expect(await focused(page)).toBe('card-title');
    await page.keyboard.press('Escape');
    await eventually(() => focused(page)).toBe('search');
  },
);

testInBrowser(
  'a link opens a community with all members, or a node with its partners and times',
  async (page, open) => {
    await open(fixed, { hash: '#community=3' });
    const members = graph.ids.filter((_, node) => truth[0][node] === 3);
    expect((await downloadRows(page, 'Members of 3')).map(([id]) => id).sort()).toEqual(
      members.toSorted(),
    );
    await page.getByLabel('Search: Members of 3').fill(members.at(-1));
    expect((await shownRows(page, 'Members of 3'))[0][0]).toBe(members.at(-1));

    await choose(page, { node: 'n77' });
    const events = [...graph.times.keys()].filter(
      (at) => graph.sources[at] === 77 || graph.targets[at] === 77,
    );
    const partners = events.map((at) => graph.ids[graph.sources[at] + graph.targets[at] - 77]);
    const listed = (await downloadRows(page, 'Partners')).flatMap(([id, , count]) =>
      Array(+count).fill(id),
    );
    expect(listed.sort()).toEqual(partners.sort());
    const [first, last] = [events[0], events.at(-1)].map((at) => graph.times[at]);
    expect(await page.textContent('#card')).toContain(
      `${events.length} events, from ${first} to ${last}.`,
    );
  },
);

testInBrowser('a community shows the levels above and below it', async (page, open) => {
  const levels = [
    [0, 0, 0, 0, 0, 1],
    [0, 0, 0, 1, 1, 2],
    [0, 0, 1, 2, 2, 3],
  ].map((ids) => ({ assignments: Int32Array.from(ids) }));
  const clustering = {
    graph: graphOf([...'abcdef'], [[0, 1, 0]]),
    result: { ...levels[1], levels, level: 1 },
  };
  await open(renderReport({ title: 'Levels', clustering }), { hash: '#community=0' });
  expect(await page.textContent('#card')).toContain('At level 0 it lies in group 0, of 5 nodes');
  expect(await shownRows(page, 'Parts at level 2')).toEqual([
    ['0', 'a and b', '2'],
    ['1', 'c', '1'],
  ]);
  // All events are at one time, and a chart of one point is not drawn.
  expect(await page.locator('.figure > svg').count()).toBe(1);
});

testInBrowser(
  'a node says whether it moved itself, and a ribbon lists who took it',
  async (page, open) => {
    await open(timeline);
    await choose(page, { node: graph.ids[truth[0].lastIndexOf(7)] });
    expect(await shownRows(page, 'Path')).toEqual([
      ['0–2', '7', 'First seen'],
      ['3–5', '2', 'Its whole group, 7, merged in (75% sure)'],
    ]);
    expect((await page.getAttribute('.trail', 'd'))?.match(/C/g)).toHaveLength(5);
    await choose(page, { node: ODD_IDS[0] });
    expect((await shownRows(page, 'Path')).at(-1)[2]).toBe(
      `Moved by itself from ${MOVE.from} (75% sure)`,
    );

    expect(await shownRows(page, 'Changes')).toHaveLength(2);
    await page
      .getByLabel(`Window 5: 1 go from community ${MOVE.from} to community ${MOVE.to}`)
      .press('Enter');
    await eventually(() => shownRows(page, 'Changes')).toEqual([
      ['5', '10000', 'move', ODD_IDS[0], `${MOVE.from}`, `${MOVE.to}`, '75%'],
    ]);
    await page.getByLabel('Window of the changes').selectOption('3');
    await eventually(async () => (await shownRows(page, 'Changes')).map((row) => row[2])).toEqual([
      'merge',
    ]);
  },
);

testInBrowser('empty windows are marked, and a lifetime shows its gaps', async (page, open) => {
  const windows = [
    [0, 0],
    [-1, -1],
    [-1, -1],
    [0, 0],
    [0, 0],
  ].map((ids, start) => ({ start, end: start + 1, assignments: Int32Array.from(ids) }));
  const graph = graphOf(
    ['a', 'b'],
    [0, 3, 4].map((time) => [0, 1, time]),
  );
  await open(
    renderReport({ title: 'Gaps', clustering: { graph, result: { windows, changes: [] } } }),
    { hash: '#community=0' },
  );
  expect(await page.locator('text:text("No events")').count()).toBe(1);
  expect(await page.textContent('#card')).toContain('It has members in windows 0 and 3–4.');
});

testInBrowser('the flow, the matrix and the map answer to the keyboard', async (page, open) => {
  await open(timeline);
  await page.getByRole('group', { name: 'Flow between windows' }).press('ArrowRight');
  expect(await focused(page)).toMatch(/^Window \d/);
  await page.getByRole('group', { name: 'Who meets whom' }).press('ArrowDown');
  await page.keyboard.press('ArrowDown');
  const [, row] = (await focused(page)).match(/from community (\d+)/);
  await page.keyboard.press('Enter');
  await eventually(() => page.textContent('#card .brand')).toBe(`Community ${row}`);

  await choose(page, { node: 'n77' });
  await page.getByRole('button', { name: 'Go to the selection' }).click();
  await page.keyboard.press('Escape');
  await page.waitForSelector('#card', { state: 'detached' });
  for (const key of ['+', 'ArrowLeft', 'ArrowRight', 'Enter']) await page.press('canvas', key);
  await cardTitle(page).toBe('n77');
  expect(String(await download(page, 'SVG: Map of window 5'))).toMatch(/evidence.*>n77</);
});

testInBrowser(
  'discs that touch differ in colour, and a click picks the one under it',
  async (page, open) => {
    const ids = Array.from({ length: 9000 }, (_, node) => `n${node}`);
    const assignments = Int32Array.from(ids, (_, node) => Math.floor(2000 * (node / 9000) ** 3));
    await open(
      renderReport({
        title: 'Many',
        clustering: { graph: graphOf(ids, [[0, 1, 0]]), result: { assignments } },
      }),
    );
    const svg = String(await download(page, 'SVG: Map'));
    const discs = [...svg.matchAll(/cx="(\S+)" cy="(\S+)" r="(\S+)" fill="(\S+)" opacity/g)].map(
      ([, x, y, r, colour]) => ({ x: +x, y: +y, r: +r, colour }),
    );
    expect(discs).toHaveLength(2000);
    const touches = (a, b) =>
      a !== b && Math.hypot(a.x - b.x, a.y - b.y) < a.r + b.r + 0.7 * Math.min(a.r, b.r);
    expect(discs.filter((a) => discs.some((b) => a.colour === b.colour && touches(a, b)))).toEqual(
      [],
    );
    await page.click('canvas', { position: discs[0] });
    await eventually(() => page.textContent('#card .brand')).toBe('Community 0');
  },
);

testInBrowser(
  'forecasts come with their evidence, overall and for a chosen entity',
  async (page, open) => {
    await open(forecast);
    const fact = `${ODD_IDS[0]} visits South_Korea`;
    expect(await shownRows(page, 'Likeliest next')).toEqual([
      [`${fact}Seen 3 times1970-01-02: ${fact}`, '40%'],
    ]);
    expect(await shownRows(page, 'Most surprising lately')).toEqual([[fact, '1970-01-02', '12.3']]);
    await page.getByLabel('Whose forecasts').fill('korea south');
    await page.keyboard.press('Enter');
    await eventually(() => page.textContent('h3')).toBe('South_Korea');
    expect((await downloadRows(page, 'Forecasts for one'))[0].slice(1, 5)).toEqual([
      'South_Korea',
      'visits',
      "'=1+1",
      '0.1',
    ]);
    await page.click('.folded > summary');
    expect(await shownRows(page, 'Loss')).toEqual([['Loss', '0.25']]);
  },
);

for (const [width, colorScheme] of [
  [1366, 'light'],
  [390, 'dark'],
] as const) {
  testInBrowser(
    `at ${width} px, in ${colorScheme}, pages fit and axe finds nothing serious`,
    async (page, open) => {
      await page.setViewportSize({ width, height: 768 });
      await page.emulateMedia({ colorScheme });
      for (const [text, hash] of [
        [fixed, '#community=3'],
        [timeline, `#node=${ODD_IDS[7]}`],
        [forecast, ''],
      ]) {
        await open(text, { hash });
        const { sideways, scales, cardTop } = await page.evaluate(() => ({
          sideways: document.documentElement.scrollWidth - innerWidth,
          scales: [...document.querySelectorAll('.figure > svg')].map(
            (svg) => svg.getScreenCTM().a,
          ),
          cardTop: document.querySelector('#card-title')?.getBoundingClientRect().top ?? 0,
        }));
        expect(sideways).toBe(0);
        for (const scale of scales) expect(scale).toBeCloseTo(1, 1);
        expect(cardTop).toBeLessThan(700);
        await page.evaluate(axeCore.source);
        const { violations } = await page.evaluate(() => axe.run({ resultTypes: ['violations'] }));
        const serious = violations.filter(({ impact }) => ['serious', 'critical'].includes(impact));
        expect(
          serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`),
        ).toEqual([]);
      }
      await page.emulateMedia({ media: 'print' });
      expect(await page.locator('input:visible, .tools button:visible').count()).toBe(0);
    },
  );
}

testInBrowser('a page says what it leaves out, and where that is', async (page, open) => {
  const ids = Array.from({ length: 150_002 }, (_, node) => `n${node}`);
  const graph = graphOf(ids, [
    [150_001, 150_000, 0],
    [150_001, 7, 1],
  ]);
  const result = { assignments: Int32Array.from(ids, (_, node) => node % 3) };
  await open(
    renderReport({ title: 'Large', clustering: { graph, result, file: 'clusters.csv' } }),
    { hash: '#node=n150001' },
  );
  expect(await page.textContent('#findings')).toContain(
    '150,000 of the 150,002 nodes, the most active. All are in clusters.csv.',
  );
  expect((await shownRows(page, 'Partners')).sort()).toEqual([
    ['n150000', '0', '1'],
    ['n7', '1', '1'],
  ]);
});

testInBrowser('a chart is a valid SVG file', async (page, open) => {
  const series = [{ name: ODD_IDS[0], y: [1, 2], labels: ODD_IDS }];
  await open(renderChart({ kind: 'scatter', title: ODD_IDS[9], series }), { name: 'chart.svg' });
  expect(await page.locator('parsererror').count()).toBe(0);
  expect(await page.locator('text').allTextContents()).toContain(ODD_IDS[1]);
});
