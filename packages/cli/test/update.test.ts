import { spawn } from 'node:child_process';
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadModel, runCluster, runUpdate } from '@driftgraph/runner';
import { expect, test } from 'vitest';
import { BIN, driftgraph, driftgraphJson, outcomeOf, refusalOf } from './driftgraph.ts';
import { readRows, repeatableFiles, sampleFolder } from './samples.ts';

const fixture = (name: string) => join(import.meta.dirname, 'fixtures', name);

/** A run on a file with its time first and no header, and more events: twins of n0's, some late. */
async function runAndNewEvents(options = {}) {
  const { folder, events } = await sampleFolder();
  const rows = readRows(events).slice(1);
  const write = (name: string, listed: string[][]) => {
    writeFileSync(join(folder, name), listed.map(([u, v, t]) => `${t},${u},${v}\n`).join(''));
    return join(folder, name);
  };
  const out = join(folder, 'run');
  const fit = { columns: [2, 3, 1], clusters: 3, epochs: 1, threads: 1, out };
  await runCluster(write('first.csv', rows), { ...fit, ...options });
  const twins = rows.filter(([source]) => source === 'n0').map(([, ...rest]) => ['twin', ...rest]);
  return { folder, out, more: write('more.csv', twins), newEvents: twins.length };
}

test('an update reads the saved layout, keeps cluster ids, and counts a file once', async () => {
  const { out, more, newEvents } = await runAndNewEvents({ soft: true });
  const clusters = () => readRows(join(out, 'clusters.csv')).map((row) => row.slice(0, 2));
  const before = clusters();
  expect(await driftgraphJson('update', out, more)).toMatchObject({
    newEvents,
    newNodes: 1,
    moved: 0,
  });
  expect(clusters()).toEqual([...before, ['twin', new Map(before).get('n0')]]);
  expect(readRows(join(out, 'memberships.csv'))).toHaveLength(62);

  const once = repeatableFiles(out);
  expect(await driftgraphJson('update', out, more)).toMatchObject({ newEvents: 0, newNodes: 0 });
  expect(repeatableFiles(out)).toEqual(once);
});

test("a saved model runs the user's backbone only when it is named again", async () => {
  const backbone = fixture('still-backbone.js');
  const { out, more } = await runAndNewEvents({ backbone });
  const message = await refusalOf('update', out, more);
  expect(message).toContain('name its module again');
  expect(message).not.toContain('The module ran.');
  const { code, stderr } = await driftgraph('update', out, more, '--backbone', backbone);
  expect([code, stderr]).toEqual([0, expect.stringContaining('The module ran.')]);
});

test.skipIf(process.platform === 'win32')(
  'a disk with no room leaves the earlier run whole',
  async () => {
    const { out, more } = await runAndNewEvents();
    const before = [readdirSync(out), repeatableFiles(out)];
    // A limit on file size fails a write halfway, as a full disk does.
    const limited = ['-c', 'ulimit -f 70; exec "$@"', 'sh', process.execPath, BIN];
    const { code, stderr } = await outcomeOf(spawn('sh', [...limited, 'update', out, more]));
    expect([code, stderr]).toEqual([1, expect.stringContaining('EFBIG')]);
    expect([readdirSync(out), repeatableFiles(out)]).toEqual(before);
  },
);

test('a kill at any step of a save leaves a whole model, and the update can be repeated', async () => {
  const { folder, out, more } = await runAndNewEvents();
  const unbroken = join(folder, 'unbroken');
  await runUpdate(out, more, { out: unbroken });
  const nodeCounts = [];
  for (let step = 1, code = null; code === null; step++) {
    const copy = join(folder, `killed-${step}`);
    cpSync(out, copy, { recursive: true });
    const args = ['--import', fixture('die-at-rename.js'), BIN, 'update', copy, more];
    ({ code } = await outcomeOf(spawn(process.execPath, args, { env: { DIE_AT: step } })));
    nodeCounts.push((await loadModel(copy)).graph.nodeCount);
    await runUpdate(copy, more);
    expect(repeatableFiles(copy)).toEqual(repeatableFiles(unbroken));
    expect(readdirSync(copy)).toEqual(readdirSync(unbroken));
  }
  expect([...new Set(nodeCounts)]).toEqual([60, 61]);
});

test('a file that does not fit the saved layout is refused with the flags that overrule it', async () => {
  const { folder } = await sampleFolder();
  const [first, later, out] = ['first.csv', 'later.csv', 'run'].map((name) => join(folder, name));
  writeFileSync(first, 'from,to,date\na,b,25/03/2024\nb,c,26/03/2024\n');
  writeFileSync(later, 'from,to,date\na,c,04/25/2024\n');
  await driftgraphJson('cluster', first, '--out', out);
  expect(await refusalOf('update', out, later)).toContain("as the model's first file was");
  expect((await driftgraphJson('update', out, later, '--date-order', 'mdy')).newEvents).toBe(1);
});

test('an update refuses to make one node of a user and an item, unless told to', async () => {
  const { folder } = await sampleFolder();
  const [first, later, out] = ['first.csv', 'later.csv', 'run'].map((name) => join(folder, name));
  writeFileSync(first, 'user,item,time\n1,10,1\n2,10,2\n');
  writeFileSync(later, 'user,item,time\n10.0,11.0,3\n');
  await runCluster(first, { out, threads: 1 });
  await expect(runUpdate(out, later)).rejects.toThrow('a user and an item have the same id');
  expect((await runUpdate(out, later, { twoSided: false })).newNodes).toBe(1);
});

test('two updates of one folder take turns, and say who changed', async () => {
  const { folder, events } = await sampleFolder();
  const out = join(folder, 'turns');
  const { events: known } = await driftgraphJson(
    'cluster',
    events,
    '--backbone',
    'none',
    '--out',
    out,
  );
  const paths = ['x', 'y'].map((id) => {
    const path = join(folder, `${id}.csv`);
    writeFileSync(path, `source,target,time\n${id}1,${id}2,5\n`);
    return path;
  });
  const results = await Promise.all(paths.map((path) => driftgraphJson('update', out, path)));
  expect(results.map((result) => result.events - known).sort()).toEqual([1, 2]);
  expect(readRows(join(out, 'changes.csv')).map(String)).toEqual([
    'change,node,from,to,size,confidence',
    'birth,,,4,2,1',
  ]);
});
