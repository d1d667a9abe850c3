import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { driftingGraph, readRecords } from '@driftgraph/datasets';
import {
  runCluster,
  runExport,
  runForecast,
  runGraphExport,
  runPredict,
  runTrack,
  runUpdate,
  writeSample,
} from '@driftgraph/runner';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../../test/temporary-folder.ts';
import { choose, downloadRows, shownRows, testInBrowser } from '../../report/test/browser.ts';

const textOf = (out: string, name = 'report.html') => readFileSync(join(out, name), 'utf8');
const rowsOf = async (out: string, name: string) => (await readRecords(join(out, name))).rows;
const percent = (share: number) => `${Math.round(100 * share)}%`;

async function sample() {
  const folder = temporaryFolder();
  await writeSample({ out: folder, nodes: 60, communities: 3 });
  const [out, events, labels, more] = ['run', 'events.csv', 'labels.csv', 'more.csv'].map((name) =>
    join(folder, name),
  );
  return { out, events, labels, more };
}

async function expectTablesOf(page, out: string) {
  expect((await downloadRows(page, 'Communities')).sort()).toEqual(
    (await rowsOf(out, 'communities.csv')).sort(),
  );
  expect(await downloadRows(page, 'Ties')).toEqual(await rowsOf(out, 'ties.csv'));
}

testInBrowser('the pages of cluster and update agree with their files', async (page, open) => {
  const { out, events, labels, more } = await sample();
  const summary = await runCluster(events, { out, labels, backbone: 'none', threads: 1 });
  await open(textOf(out));
  await expectTablesOf(page, out);
  const findings = await page.textContent('#findings');
  expect(findings).toContain(`60 nodes in ${summary.clusters} communities`);
  for (const figure of [percent(summary.inside), summary.metrics.nmi.toFixed(3)])
    expect(findings).toContain(figure);
  expect((await rowsOf(out, 'communities.csv')).map((row) => +row[2])).toEqual(summary.sizes);
  const clusters = await rowsOf(out, 'clusters.csv');
  await choose(page, { community: 1 });
  const members = (await downloadRows(page, 'Members of 1')).map(([id, , , confidence]) => [
    id,
    '1',
    confidence,
  ]);
  expect(members.sort()).toEqual(clusters.filter(([, cluster]) => cluster === '1').sort());

  const [mover] = members[0];
  const [header] = readFileSync(events, 'utf8').split('\n');
  const friends = clusters.filter(([, cluster]) => cluster === '0');
  const rows = friends.flatMap(([id]) =>
    Array.from({ length: 20 }, (_, at) => `${mover},${id},${1200 + at}`),
  );
  writeFileSync(more, [header, ...rows].join('\n'));
  await runUpdate(out, more, { threads: 1 });
  await open(textOf(out), { hash: `#node=${mover}` });
  expect(await page.textContent('#findings')).toContain(
    `This update added ${rows.length} events and 0 nodes.`,
  );
  expect(await downloadRows(page, 'What the update changed')).toEqual(
    await rowsOf(out, 'changes.csv'),
  );
  expect(await page.textContent('#card')).toContain('Moved by itself from 1');
});

testInBrowser(
  'the page of track agrees with its files, and counts elapsed time in days',
  async (page, open) => {
    const folder = temporaryFolder();
    const [out, events, more] = ['run', 'events.csv', 'more.csv'].map((name) => join(folder, name));
    const { graph } = driftingGraph({
      nodes: 60,
      events: 4000,
      communities: 3,
      windows: 4,
      migration: 0.3,
    });
    const rows = Array.from(
      graph.times,
      (time, at) =>
        `${graph.ids[graph.sources[at]]},${graph.ids[graph.targets[at]]},${Math.floor(time * 43.2)}`,
    );
    writeFileSync(events, ['source,target,time', ...rows.slice(0, 3000)].join('\n'));
    writeFileSync(more, ['source,target,time', ...rows.slice(3000)].join('\n'));
    await runTrack(events, { out, every: '12h', origin: 0, threads: 1 });
    const { moved, moves } = await runUpdate(out, more, { threads: 1 });
    await open(textOf(out), { hash: '#window=3' });
    expect(await page.textContent('main')).toContain('Window 3, from day 2, 12:00');
    expect(await page.textContent('#findings')).toContain(`${moves} moves`);
    expect(await downloadRows(page, 'What the update changed')).toHaveLength(moved);
    await choose(page, { window: 2, community: 0 });
    const listed = (await rowsOf(out, 'timeline.csv')).filter(
      (row) => row[0] === '2' && row[4] === '0',
    );
    expect((await downloadRows(page, 'Members of 0')).map(([id]) => id).sort()).toEqual(
      listed.map((row) => row[3]).sort(),
    );
    await choose(page, {});
    expect((await downloadRows(page, 'Changes')).sort()).toEqual(
      (await rowsOf(out, 'changes.csv')).sort(),
    );
    await expectTablesOf(page, out);
    await runGraphExport(out, { out: join(out, 'graph.gexf') });
    expect(textOf(out, 'graph.gexf')).toMatch(/"cluster_in_window" value="\d" start="0"/);
  },
);

testInBrowser(
  'the page of a forecaster agrees with its answers and its export',
  async (page, open) => {
    const folder = temporaryFolder();
    const [out, exported, facts, more] = ['run', 'export', 'facts.csv', 'more.csv'].map((name) =>
      join(folder, name),
    );
    const rows = Array.from(
      { length: 400 },
      (_, i) => `e${i % 17},r${i % 3},e${17 + (i % 11)},${i >> 4}`,
    );
    writeFileSync(facts, `subject,relation,object,time\n${rows.join('\n')}\n`);
    const { test } = await runForecast(facts, {
      out,
      epochs: 1,
      threads: 1,
      dimensions: 8,
      clusters: 4,
    });
    await open(textOf(out));
    expect(await page.textContent('#findings')).toContain(
      `is ${test.bothWay.filtered.mrr.toFixed(3)} and`,
    );
    const { predictions } = await runPredict(out, { top: 50, threads: 1 });
    expect((await downloadRows(page, 'Likeliest next')).map((row) => row.slice(1, 5))).toEqual(
      predictions
        .toSorted((a, b) => b.chance - a.chance)
        .map(({ subject, relation, object, chance }) => [
          subject,
          relation,
          object,
          `${+chance.toFixed(4)}`,
        ]),
    );
    await runExport(out, { out: exported, threads: 1 });
    const last = (await rowsOf(exported, 'memberships.csv')).filter(([time]) => time === '24');
    expect(last.length).toBeGreaterThan(20);
    for (const [, node, bloc] of last) {
      await choose(page, { node });
      expect((await shownRows(page, 'Shares'))[0][0].split(' ')[0]).toBe(bloc);
    }

    writeFileSync(more, 'subject,relation,object,time\ne1,r0,stranger,30\n');
    await runUpdate(out, more, { threads: 1 });
    await open(textOf(out));
    expect(await page.textContent('#findings')).toMatch(/This update added 1 fact\..*counting/);
    expect((await shownRows(page, 'Most surprising lately'))[0][0]).toBe('e1 r0 stranger');
  },
);

test('export takes its format from the name, and replaces nothing unasked', async () => {
  const { out, events, more } = await sample();
  await runCluster(events, { out, backbone: 'none', threads: 1 });
  const file = join(out, 'graph.GraphML');
  expect(await runGraphExport(out, { out: file })).toMatchObject({ format: 'graphml', nodes: 60 });
  expect(readFileSync(file, 'utf8').match(/<node /g)).toHaveLength(60);
  await expect(runGraphExport(out, { out: file })).rejects.toThrow('Pass --force');
  await expect(runGraphExport(out, { out: more })).rejects.toThrow('Give --format');
  const onModel = { out: join(out, 'model.driftgraph'), format: 'gexf', force: true } as const;
  await expect(runGraphExport(out, onModel)).rejects.toThrow('belongs to a run');
});
