import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runCluster, runForecast, runUpdate, writeSample } from '@driftgraph/runner';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../../test/temporary-folder.ts';

const pageIn = (out: string) => readFileSync(join(out, 'report.html'), 'utf8');
const sectionsIn = (out: string) =>
  [...pageIn(out).matchAll(/<h2>([^<]+)/g)].map(([, name]) => name);

test('a clustering’s report has its evidence and scores, and an update renews it', async () => {
  const folder = temporaryFolder();
  const [out, events, labels, more] = ['run', 'events.csv', 'labels.csv', 'more.csv'].map((name) =>
    join(folder, name),
  );
  await writeSample({ out: folder, nodes: 60, communities: 3 });
  await runCluster(events, { out, labels, epochs: 2, dimensions: 8, threads: 1 });
  expect(sectionsIn(out)).toEqual(
    expect.arrayContaining([
      'Map',
      'Evidence for the number of clusters',
      'Loss: temporal',
      'Scores',
    ]),
  );
  const [header, row] = readFileSync(events, 'utf8').split('\n');
  writeFileSync(more, `${header}\n${row.replace(/^[^,]+/, 'newcomer')}\n`);
  await runUpdate(out, more, { threads: 1 });
  expect(pageIn(out)).toContain('<dt>Nodes</dt><dd>61</dd>');
});

test('a forecaster’s report has its scores, and blocs unless it went without DECRL', async () => {
  const folder = temporaryFolder();
  const [out, facts] = [join(folder, 'run'), join(folder, 'facts.csv')];
  const rows = Array.from(
    { length: 200 },
    (_, i) => `e${i % 7},r${i % 3},e${7 + (i % 5)},${i >> 4}`,
  );
  writeFileSync(facts, `subject,relation,object,time\n${rows.join('\n')}\n`);
  for (const without of [[], ['decrl']] as const) {
    await runForecast(facts, { out, force: true, epochs: 1, threads: 1, without });
    expect(sectionsIn(out)).toContain('Scores on the test period');
    expect(sectionsIn(out).includes('Map')).toBe(without.length === 0);
  }
});
