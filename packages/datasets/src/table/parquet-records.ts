import { InputError } from '@driftgraph/core';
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
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const rowEnd = rowStart + Number(group.num_rows);
      const range = { rowStart, rowEnd };
      const records = await parquet.parquetReadObjects({
        file,
        metadata,
        compressors,
        parsers,
        ...range,
      });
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
