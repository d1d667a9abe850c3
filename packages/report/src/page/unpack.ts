import { type ColumnPlace, mapColumns } from '../pack/map-columns.ts';

const NEW_LINE = 10;

const isPlace = (value: unknown): value is ColumnPlace => Object(value).column !== undefined;

/** The inverse of `pack`. Columns that were narrowed are widened again. */
export async function unpack<Data>(base64: string): Promise<Data> {
  const text = atob(base64);
  const packed = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) packed[at] = text.charCodeAt(at);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream('gzip'));
  const buffer = await new Response(stream).arrayBuffer();
  const start = new Uint8Array(buffer).indexOf(NEW_LINE) + 1;
  const outline = JSON.parse(new TextDecoder().decode(buffer.slice(0, start)));
  return mapColumns(outline, isPlace, ({ column, at, bytes }) => {
    const values = new globalThis[column](buffer.slice(start + at, start + at + bytes));
    return column === 'Float64Array' ? values : new Int32Array(values);
  }) as Data;
}
