import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, sharedArray } from '@driftgraph/core';
import {
  readModelFile,
  readNpy,
  readNpz,
  writeFileAtomically,
  writeModelFile,
  writeNpy,
} from '@driftgraph/store';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../../test/temporary-folder.ts';

const fixture = (name: string) => join(import.meta.dirname, 'fixtures', name);
const matrix = { shape: [2, 3], data: Float32Array.of(1.5, -2, 3, 4, 5, 6) };
const model = {
  kind: 'toy',
  metadata: { ids: ['é', '\ud800'] },
  arrays: {
    view: sharedArray(Float32Array, 9).fill(2, 4).subarray(3, 6),
    times: Float64Array.of(1e300, -0.5),
    nodes: Int32Array.of(-1),
    flags: Uint8Array.of(1, 2, 3),
    empty: new Int32Array(0),
  },
};

async function savedModel() {
  const path = join(temporaryFolder(), 'toy.model');
  await writeModelFile(path, model);
  return { path, bytes: readFileSync(path) };
}

test('a model file gives back its metadata and arrays, views on shared memory too', async () => {
  expect(await readModelFile((await savedModel()).path, 'toy')).toEqual({ ...model, version: 2 });
});

test('an array longer than one piece of writing comes back whole', async () => {
  const path = join(temporaryFolder(), 'large.model');
  const large = new Int32Array(2 ** 22 + 3).map((_, at) => at);
  await writeModelFile(path, { ...model, arrays: { large } });
  const { arrays } = await readModelFile(path, 'toy');
  expect(arrays.large.length).toBe(large.length);
  expect(arrays.large.every((value, at) => value === at)).toBe(true);
});

test('the order in which arrays were named leaves no trace', async () => {
  const { path, bytes } = await savedModel();
  const arrays = Object.fromEntries(Object.entries(model.arrays).reverse());
  await writeModelFile(path, { ...model, arrays });
  expect(readFileSync(path)).toEqual(bytes);
});

test('a change to any byte, or a cut at any length, is refused', async () => {
  const { path, bytes } = await savedModel();
  for (let at = 0; at < bytes.length; at++) {
    for (const content of [bytes.with(at, bytes[at] ^ 1), bytes.subarray(0, at)]) {
      writeFileSync(path, content);
      await expect(readModelFile(path, 'toy')).rejects.toThrow(InputError);
    }
  }
});

test('the message says what is wrong with a model file', async () => {
  const { path, bytes } = await savedModel();
  await expect(readModelFile(path, 'other')).rejects.toThrow('holds a "toy" model');
  await expect(readModelFile(`${path}2`, 'toy')).rejects.toThrow('There is no file');
  for (const [content, message] of [
    [bytes.with(8, 3), 'format version 3'],
    [bytes.subarray(0, -1), 'cut short'],
    [bytes.with(-40, 9), 'arrays do not match their checksum'],
    ['source,target,time\n', 'not a Driftgraph model'],
  ]) {
    writeFileSync(path, content);
    await expect(readModelFile(path, 'toy')).rejects.toThrow(message);
  }
});

test('a write that fails halfway leaves the earlier file and nothing else', async () => {
  const folder = temporaryFolder();
  function* failing() {
    yield 'half';
    throw new Error('failed');
  }
  await writeFileAtomically(join(folder, 'file'), 'earlier');
  await expect(writeFileAtomically(join(folder, 'file'), failing())).rejects.toThrow('failed');
  expect(readdirSync(folder)).toEqual(['file']);
  expect(readFileSync(join(folder, 'file'), 'utf8')).toBe('earlier');
});

test('a .npy file has the very bytes that NumPy writes', async () => {
  const path = join(temporaryFolder(), 'matrix.npy');
  await writeNpy(path, matrix);
  expect(readFileSync(path)).toEqual(readFileSync(fixture('matrix.npy')));
  expect(await readNpy(path)).toEqual(matrix);
});

test("NumPy's number types, byte orders and layouts all read alike", async () => {
  const arrays = Object.entries(await readNpz(fixture('types.npz')));
  expect(arrays).toHaveLength(15);
  for (const [name, { shape, data }] of arrays) {
    expect([shape, [...data]], name).toEqual([[2, 3, 4], [...Array(24).keys()]]);
  }
});

test('NumPy files that cannot be read exactly are refused', async () => {
  await expect(readNpz(fixture('unreadable.npz'), ['text'])).rejects.toThrow('plain numbers');
  await expect(readNpz(fixture('unreadable.npz'), ['huge'])).rejects.toThrow('beyond 2^53');
  await expect(readNpz(fixture('matrix.npy'))).rejects.toThrow('not a NumPy .npz');
  await expect(readNpy(fixture('types.npz'))).rejects.toThrow('not a NumPy .npy');
});
