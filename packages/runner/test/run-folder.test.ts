import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { claimRunFolder, writeSample } from '@driftgraph/runner';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../../test/temporary-folder.ts';

async function write(options, files) {
  await (await claimRunFolder(options, Object.keys(files))).write(files, {});
}

function contentsOf(folder: string) {
  const names = readdirSync(folder).filter((name) => name !== 'run.json');
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
}

function* failing() {
  yield 'half';
  throw new Error('failed');
}

test('an earlier run is replaced only with force, and then wholly', async () => {
  const out = temporaryFolder();
  await write({ out }, { a: '1', b: '1' });
  await expect(write({ out }, { a: '2' })).rejects.toThrow('holds an earlier run');
  await write({ out, force: true }, { a: '2' });
  expect(contentsOf(out)).toEqual({ a: '2' });
});

test("someone else's files are never replaced, even with force", async () => {
  const out = temporaryFolder();
  writeFileSync(join(out, 'notes'), 'mine');
  await expect(write({ out }, { a: '1' })).rejects.toThrow('holds other files');
  await write({ out, force: true }, { a: '1' });
  await expect(write({ out, force: true }, { notes: '2' })).rejects.toThrow('no Driftgraph run');
  expect(contentsOf(out)).toEqual({ notes: 'mine', a: '1' });
});

test("another program's run.json does not make a folder ours", async () => {
  const out = temporaryFolder();
  writeFileSync(join(out, 'run.json'), '{"files":[]}');
  await expect(write({ out, force: true }, { a: '1' })).rejects.toThrow('holds a run.json');
});

test('an edited record cannot have files outside the folder removed', async () => {
  const parent = temporaryFolder();
  const out = join(parent, 'run');
  mkdirSync(out);
  writeFileSync(join(parent, 'notes'), 'mine');
  const record = { program: 'driftgraph', files: ['../notes', '..'] };
  writeFileSync(join(out, 'run.json'), JSON.stringify(record));
  await write({ out, force: true }, { a: '1' });
  expect(readdirSync(parent)).toEqual(['notes', 'run']);
});

test('a failed write leaves no new folder, and an earlier run whole', async () => {
  const out = join(temporaryFolder(), 'run');
  await expect(write({ out }, { a: '1', b: failing() })).rejects.toThrow('failed');
  expect(existsSync(out)).toBe(false);
  await write({ out }, { a: '1' });
  await expect(write({ out, force: true }, { a: '2', b: failing() })).rejects.toThrow('failed');
  expect(contentsOf(out)).toEqual({ a: '1' });
});

test('of two runs that claimed one folder, the later one overwrites nothing', async () => {
  const out = temporaryFolder();
  const slow = await claimRunFolder({ out }, ['a']);
  await write({ out }, { a: 'quick' });
  await expect(slow.write({ a: 'slow' }, {})).rejects.toThrow('Another run wrote');
  expect(contentsOf(out)).toEqual({ a: 'quick' });
});

test('files that a killed run was moving into place are all there for the next one', async () => {
  const out = temporaryFolder();
  await write({ out }, { a: 'new', b: 'old' });
  await write({ out: join(out, '.driftgraph-pending') }, { b: 'new' });
  const record = { program: 'driftgraph', files: ['a', 'b'] };
  writeFileSync(join(out, '.driftgraph-pending/run.json'), JSON.stringify(record));
  await claimRunFolder({ out, force: true }, []);
  expect(contentsOf(out)).toEqual({ a: 'new', b: 'new' });
});

test('a path that cannot be a folder is refused before any work', async () => {
  const file = join(temporaryFolder(), 'file');
  writeFileSync(file, '', { mode: 0o755 });
  for (const out of [file, join(file, 'run')]) {
    await expect(claimRunFolder({ out }, [])).rejects.toThrow('not a folder');
  }
});

test('a run forced into the folder of a sample leaves the sample there', async () => {
  const out = temporaryFolder();
  await writeSample({ out, nodes: 10 });
  await write({ out, force: true }, { a: '1' });
  expect(Object.keys(contentsOf(out))).toEqual(['a', 'events.csv', 'labels.csv']);
});
