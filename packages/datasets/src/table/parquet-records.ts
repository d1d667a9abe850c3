import { isUtf8 } from 'node:buffer';
import { InputError } from '@driftgraph/core';
import type { FileMetaData } from 'hyparquet';
import { type ByteInput, collectBytes } from '../input/open-input.ts';

const BATCH_ROWS = 4096;

/** Dividing the whole and the rest apart keeps the digits that a double has room for. */
const perSecond = (ticks: bigint) => (count: bigint) =>
  Number(count / ticks) + Number(count % ticks) / Number(ticks);

/** The default parsers give Dates, which would drop the microseconds. */
const parsers = {
  timestampFromMilliseconds: (count: bigint) => Number(count) / 1000,
  timestampFromMicroseconds: perSecond(1_000_000n),
  timestampFromNanoseconds: perSecond(1_000_000_000n),
};

/** Has whole decimals read as they are stored, since as doubles two long ids could become one. */
function exposeWholeDecimals({ schema }: FileMetaData): Set<string> {
  const whole = schema.filter(
    ({ converted_type, scale }) => converted_type === 'DECIMAL' && !scale,
  );
  for (const column of whole)
    Object.assign(column, { converted_type: undefined, logical_type: undefined });
  return new Set(whole.map(({ name }) => name));
}

/** Turns bytes into a whole decimal, text or else hexadecimal digits, so that none are lost. */
function spellBytes(record: Record<string, unknown>, decimals: Set<string>): void {
  for (const key in record) {
    const value = record[key];
    if (value instanceof Uint8Array) {
      const bytes = Buffer.from(value);
      const hex = `0x${bytes.toString('hex')}`;
      if (decimals.has(key)) record[key] = BigInt.asIntN(8 * bytes.length, BigInt(hex));
      else record[key] = isUtf8(bytes) ? bytes.toString() : hex;
    } else if (value?.constructor === Object) spellBytes(value as typeof record, decimals);
  }
}

/** The records of a Parquet file, with one row group in memory at a time. */
export async function* parquetRecords(input: ByteInput): AsyncIterable<unknown[]> {
  const [parquet, { compressors }] = await Promise.all([
    import('hyparquet'),
    import('hyparquet-compressors'),
  ]);
  const file = input.path
    ? await parquet.asyncBufferFromFile(input.path)
    : (await collectBytes(input.chunks)).buffer;
  try {
    const metadata = await parquet.parquetMetadataAsync(file);
    const decimals = exposeWholeDecimals(metadata);
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const rowEnd = rowStart + Number(group.num_rows);
      const range = { rowStart, rowEnd };
      const records = await parquet.parquetReadObjects({
        file,
        metadata,
        compressors,
        parsers,
        utf8: false,
        ...range,
      });
      for (const record of records) spellBytes(record, decimals);
      for (let at = 0; at < records.length; at += BATCH_ROWS) {
        yield records.slice(at, at + BATCH_ROWS);
      }
      rowStart = rowEnd;
    }
  } catch (cause) {
    throw new InputError(`${input.name} is a Parquet file that is cut short or damaged.`, {
      cause,
    });
  }
}
