import { gzipSync } from 'node:zlib';
import { type ColumnPlace, mapColumns } from './map-columns.ts';

const isColumn = (value: unknown) => value instanceof Int32Array || value instanceof Float64Array;

/** Fewer bytes are quicker to compress. */
function narrowed(values: Int32Array): Int8Array | Int16Array | Int32Array {
  let bits = 0;
  for (let at = 0; at < values.length; at++) bits |= values[at] ^ (values[at] >> 31);
  return bits < 2 ** 7 ? new Int8Array(values) : bits < 2 ** 15 ? new Int16Array(values) : values;
}

/** Base64 of gzip of a line of JSON, followed by the bytes of its typed arrays. */
export function pack(data: object): string {
  const columns: Uint8Array[] = [];
  let at = 0;
  const outline = mapColumns(data, isColumn, (value) => {
    const array = value instanceof Int32Array ? narrowed(value) : value;
    const place: ColumnPlace = { column: array[Symbol.toStringTag], at, bytes: array.byteLength };
    columns.push(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
    at += array.byteLength;
    return place;
  });
  const bytes = Buffer.concat([Buffer.from(`${JSON.stringify(outline)}\n`), ...columns]);
  return gzipSync(bytes, { level: 1 }).toString('base64');
}
