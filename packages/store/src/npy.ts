import { counted, InputError, type NumericArray } from '@driftgraph/core';
import { writeFileAtomically } from './atomic-file.ts';
import { piecesOf } from './bytes.ts';
import { withOpenFile } from './open-file.ts';

/** A NumPy array, in row-major order. */
export interface NpyArray {
  readonly shape: readonly number[];
  readonly data: NumericArray;
}

const MAGIC = '\x93NUMPY';

function halfToFloat(bits: number): number {
  const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
}

/** Each NumPy type becomes the smallest of our four that holds it. */
const DECODERS: Record<string, (buffer: ArrayBuffer) => NumericArray> = {
  f2: (buffer) => Float32Array.from(new Uint16Array(buffer), halfToFloat),
  f4: (buffer) => new Float32Array(buffer),
  f8: (buffer) => new Float64Array(buffer),
  b1: (buffer) => new Uint8Array(buffer),
  u1: (buffer) => new Uint8Array(buffer),
  u2: (buffer) => new Int32Array(new Uint16Array(buffer)),
  u4: (buffer) => new Float64Array(new Uint32Array(buffer)),
  u8: (buffer) => Float64Array.from(new BigUint64Array(buffer), Number),
  i1: (buffer) => new Int32Array(new Int8Array(buffer)),
  i2: (buffer) => new Int32Array(new Int16Array(buffer)),
  i4: (buffer) => new Int32Array(buffer),
  i8: (buffer) => Float64Array.from(new BigInt64Array(buffer), Number),
};

function fromColumnMajor(data: NumericArray, shape: number[]): NumericArray {
  const reordered = data.slice();
  for (let to = 0; to < data.length; to++) {
    let from = 0;
    for (let axis = shape.length - 1, rest = to; axis >= 0; axis--) {
      from = from * shape[axis] + (rest % shape[axis]);
      rest = Math.floor(rest / shape[axis]);
    }
    reordered[to] = data[from];
  }
  return reordered;
}

/** Parses the bytes of a `.npy` file of numbers. `name` is for messages. */
export function decodeNpy(bytes: Uint8Array, name = 'The data'): NpyArray {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (file.length < 12 || file.toString('latin1', 0, MAGIC.length) !== MAGIC) {
    throw new InputError(`${name} is not a NumPy .npy file.`);
  }
  const lengthBytes = file[6] === 1 ? 2 : 4;
  const dataStart = 8 + lengthBytes + file.readUIntLE(8, lengthBytes);
  const header = file.toString('latin1', 8 + lengthBytes, dataStart);
  const [, byteOrder, type = ''] = /'descr':\s*'([<>|=])(\w+)'/.exec(header) ?? [];
  const lengths = /'shape':\s*\(([^)]*)\)/.exec(header)?.[1];
  if (!Object.hasOwn(DECODERS, type) || lengths === undefined) {
    throw new InputError(`${name} does not hold plain numbers. Save it with astype('float32').`);
  }
  const shape = (lengths.match(/\d+/g) ?? []).map(Number);
  const itemBytes = Number(type[1]);
  const byteCount = shape.reduce((product, length) => product * length, itemBytes);
  if (dataStart + byteCount > file.length) throw new InputError(`${name} is cut short.`);

  const { buffer } = new Uint8Array(file.subarray(dataStart, dataStart + byteCount));
  if (byteOrder === '>' && itemBytes > 1) {
    Buffer.from(buffer)[itemBytes === 2 ? 'swap16' : itemBytes === 4 ? 'swap32' : 'swap64']();
  }
  const data = DECODERS[type](buffer);
  if (/[iu]8/.test(type) && !data.every(Number.isSafeInteger)) {
    throw new InputError(`${name} holds integers beyond 2^53, which cannot be read exactly.`);
  }
  const columnMajor = /'fortran_order':\s*True/.test(header);
  return { shape, data: columnMajor ? fromColumnMajor(data, shape) : data };
}

function describeType(data: NumericArray): string {
  if (data instanceof Uint8Array) return '|u1';
  return data instanceof Int32Array ? '<i4' : `<f${data.BYTES_PER_ELEMENT}`;
}

/** The bytes of a `.npy` file, piece by piece. The data is not copied. */
export function encodeNpy({ shape, data }: NpyArray): Uint8Array[] {
  if (shape.reduce((product, length) => product * length, 1) !== data.length) {
    throw new InputError(
      `The shape (${shape.join(', ')}) does not fit ${counted(data.length, 'value')}.`,
    );
  }
  const tuple = shape.length === 1 ? `${shape[0]},` : shape.join(', ');
  const text = `{'descr': '${describeType(data)}', 'fortran_order': False, 'shape': (${tuple}), }`;
  // The data starts at a multiple of 64 bytes.
  const header = Buffer.alloc(Math.ceil((text.length + 11) / 64) * 64, ' ');
  header.write(`${MAGIC}\x01\x00..${text}`, 'latin1');
  header.writeUInt16LE(header.length - 10, 8);
  header.write('\n', header.length - 1);
  return [header, ...piecesOf(data)];
}

export function readNpy(path: string): Promise<NpyArray> {
  return withOpenFile(path, async (file) => decodeNpy(await file.readFile(), path));
}

export function writeNpy(path: string, array: NpyArray): Promise<void> {
  return writeFileAtomically(path, encodeNpy(array));
}
