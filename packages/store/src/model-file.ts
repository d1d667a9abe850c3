import { createHash } from 'node:crypto';
import type { FileHandle } from 'node:fs/promises';
import { InputError, type NumericArray, type State, sharedArray } from '@driftgraph/core';
import { writeFileAtomically } from './atomic-file.ts';
import { piecesOf } from './bytes.ts';
import { withOpenFile } from './open-file.ts';

/** What a model file holds. docs/model-format.md gives the layout. */
export interface ModelFile<Metadata> {
  /** The format of a file that was read. Files are always written in the latest. */
  readonly version?: number;
  /** What the file is, such as `tgc` or `decrl`. */
  readonly kind: string;
  /** Plain JSON. Leave timings out, so that the same seed gives the same bytes. */
  readonly metadata: Metadata;
  readonly arrays: State;
}

const MAGIC = 'DRIFTGRF';
const VERSION = 2;
const PREAMBLE_BYTES = 16;
const CHECKSUM_BYTES = 32;
const TYPES = {
  float32: Float32Array,
  float64: Float64Array,
  int32: Int32Array,
  uint8: Uint8Array,
};
type TypeName = keyof typeof TYPES;

interface Header<Metadata> {
  kind: string;
  metadata: Metadata;
  arrays: { name: string; type: TypeName; length: number }[];
}

const sha256 = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest();
const paddingAfter = (bytes: number) => (8 - (bytes % 8)) % 8;

function typeNameOf(name: string, array: NumericArray): TypeName {
  const type = (Object.keys(TYPES) as TypeName[]).find((key) => array instanceof TYPES[key]);
  if (type) return type;
  throw new InputError(
    `"${name}" cannot be saved: it must be a Float32Array, Float64Array, Int32Array or Uint8Array.`,
  );
}

/** The bytes of a model file, piece by piece. The arrays are not copied. */
export function* encodeModelFile({
  kind,
  metadata,
  arrays,
}: ModelFile<unknown>): Generator<Uint8Array> {
  const names = Object.keys(arrays).sort();
  const listed = names.map((name) => ({
    name,
    type: typeNameOf(name, arrays[name]),
    length: arrays[name].length,
  }));
  const json = Buffer.from(JSON.stringify({ kind, metadata, arrays: listed }));
  const header = Buffer.alloc(PREAMBLE_BYTES + json.length + paddingAfter(json.length), ' ');
  header.write(MAGIC);
  header.writeUInt32LE(VERSION, 8);
  header.writeUInt32LE(header.length - PREAMBLE_BYTES, 12);
  header.set(json, PREAMBLE_BYTES);
  yield header;
  yield sha256(header);

  const hash = createHash('sha256');
  for (const name of names) {
    const padding = new Uint8Array(paddingAfter(arrays[name].byteLength));
    for (const piece of [...piecesOf(arrays[name]), ...piecesOf(padding)]) {
      hash.update(piece);
      yield piece;
    }
  }
  yield hash.digest();
}

/** Writes a model file atomically. The arrays must not change until it is done. */
export function writeModelFile(path: string, model: ModelFile<unknown>): Promise<void> {
  return writeFileAtomically(path, encodeModelFile(model));
}

const damaged = (path: string, how: string) =>
  new InputError(`${path} is damaged: ${how}. Restore it from a copy, or train again.`);

/** Fills `target` from the file's current position. */
async function readInto<T extends ArrayBufferView>(
  file: FileHandle,
  path: string,
  target: T,
): Promise<T> {
  for (const piece of piecesOf(target)) {
    for (let filled = 0; filled < piece.length; ) {
      const { bytesRead } = await file.read(piece, filled, piece.length - filled);
      if (bytesRead === 0) throw damaged(path, 'it is cut short');
      filled += bytesRead;
    }
  }
  return target;
}

async function readHeader<Metadata>(file: FileHandle, path: string, size: number) {
  const preamble = Buffer.alloc(PREAMBLE_BYTES);
  await readInto(file, path, preamble.subarray(0, size));
  if (preamble.toString('latin1', 0, MAGIC.length) !== MAGIC) {
    throw new InputError(`${path} is not a Driftgraph model file.`);
  }
  const version = preamble.readUInt32LE(8);
  if (version > VERSION) {
    throw new InputError(
      `${path} has format version ${version}, and this Driftgraph reads up to ${VERSION}. Install a newer Driftgraph.`,
    );
  }
  const length = preamble.readUInt32LE(12);
  const arrayBytes = size - PREAMBLE_BYTES - length - 2 * CHECKSUM_BYTES;
  if (arrayBytes < 0) throw damaged(path, 'it is cut short');
  const json = await readInto(file, path, Buffer.alloc(length));
  const checksum = await readInto(file, path, Buffer.alloc(CHECKSUM_BYTES));
  if (!sha256(Buffer.concat([preamble, json])).equals(checksum)) {
    throw damaged(path, 'its header does not match its checksum');
  }
  const header: Header<Metadata> = JSON.parse(json.toString());
  const listedBytes = header.arrays
    .map(({ type, length }) => length * TYPES[type].BYTES_PER_ELEMENT)
    .reduce((sum, bytes) => sum + bytes + paddingAfter(bytes), 0);
  if (listedBytes !== arrayBytes) {
    throw damaged(path, listedBytes > arrayBytes ? 'it is cut short' : 'it has bytes past its end');
  }
  return { ...header, version };
}

/**
 * Reads a model file of one of the given kinds, and checks every byte. The arrays are on shared memory,
 * so worker threads can use them without a copy.
 */
export function readModelFile<Metadata>(
  path: string,
  ...kinds: string[]
): Promise<ModelFile<Metadata>> {
  return withOpenFile(path, async (file, size) => {
    const header = await readHeader<Metadata>(file, path, size);
    if (!kinds.includes(header.kind)) {
      throw new InputError(
        `${path} holds a "${header.kind}" model, but "${kinds[0]}" is needed here.`,
      );
    }
    const hash = createHash('sha256');
    const arrays: [string, NumericArray][] = [];
    for (const { name, type, length } of header.arrays) {
      const array = await readInto(file, path, sharedArray<NumericArray>(TYPES[type], length));
      for (const piece of piecesOf(array)) hash.update(piece);
      hash.update(await readInto(file, path, new Uint8Array(paddingAfter(array.byteLength))));
      arrays.push([name, array]);
    }
    if (!hash.digest().equals(await readInto(file, path, Buffer.alloc(CHECKSUM_BYTES)))) {
      throw damaged(path, 'its arrays do not match their checksum');
    }
    const { kind, version, metadata } = header;
    return { kind, version, metadata, arrays: Object.fromEntries(arrays) };
  });
}
