import { isUtf8 } from 'node:buffer';
import { join } from 'node:path';
import { unescape as unescapePercents } from 'node:querystring';
import { InputError } from '@driftgraph/core';
import type { AsyncBuffer, FileMetaData, SchemaElement } from 'hyparquet';
import { checkRowCount } from '../limits.ts';

type Fields = Record<string, unknown>;
type Speller = (value: bigint | number) => string;

const BATCH_ROWS = 4096;
const DAY = 86_400_000_000_000n;
/** Nanoseconds in each of Arrow's units, and of Parquet's. */
const TICKS = { 0: 1e9, 1: 1e6, 2: 1e3, 3: 1, MILLIS: 1e6, MICROS: 1e3, NANOS: 1 };

function spellDecimal(value: bigint, scale: number): string {
  const digits = String(value < 0n ? -value : value).padStart(scale + 1, '0');
  const point = digits.length - scale;
  const fraction = `.${digits.slice(point)}`.replace(/\.?0*$/, '');
  return `${value < 0n ? '-' : ''}${digits.slice(0, point)}${fraction}`;
}

/** With no more digits than single precision needs. */
function spellFloat(value: number): string {
  const shorter = (digits: number) => Number(value.toPrecision(digits));
  return String([7, 8].map(shorter).find((short) => Math.fround(short) === value) ?? shorter(9));
}

/** The whole days in so many ticks, and the rest as a clock. */
function splitDays(
  count: bigint | number,
  unit: keyof typeof TICKS,
): [days: number, clock: string] {
  const nanos = BigInt(count) * BigInt(TICKS[unit]);
  const rest = ((nanos % DAY) + DAY) % DAY;
  const clock = new Date(Number(rest / 1_000_000n)).toISOString().slice(11, 19);
  return [Number((nanos - rest) / DAY), clock + spellDecimal(rest % 1_000_000_000n, 9).slice(1)];
}

const spellDay = (days: number) => new Date(86_400_000 * days).toJSON()?.slice(0, -14) ?? 'NaT';

const timestampIn = (unit: keyof typeof TICKS) => (count: bigint) => {
  const [days, clock] = splitDays(count, unit);
  return `${spellDay(days)} ${clock}`;
};

/** Values are spelt as a CSV file would have them, so that a table reads the same in both. */
const parsers = {
  timestampFromMilliseconds: timestampIn('MILLIS'),
  timestampFromMicroseconds: timestampIn('MICROS'),
  timestampFromNanoseconds: timestampIn('NANOS'),
  dateFromDays: spellDay,
};

const noteOf = ({ key_value_metadata }: FileMetaData, key: string) =>
  key_value_metadata?.find((entry) => entry.key === key)?.value;

/** For the types that the library would round, leave as bare counts, or refuse. They come as stored. */
function takeSpeller(column: SchemaElement): Speller | undefined {
  const { converted_type: type = '', logical_type: logical, scale = 0 } = column;
  const unit = logical?.type === 'TIME' ? logical.unit : /^TIME_(.+)/.exec(type)?.[1];
  if (unit) return (count) => splitDays(count, unit as 'NANOS')[1];
  if (column.type === 'FLOAT') return (value) => spellFloat(Number(value));
  if (!/DECIMAL|INTERVAL|BSON|GEO/.test(`${type} ${logical?.type}`)) return undefined;
  Object.assign(column, { converted_type: undefined, logical_type: undefined });
  return type === 'DECIMAL' ? (value) => spellDecimal(BigInt(value), scale) : undefined;
}

async function findSpellers(metadata: FileMetaData): Promise<Map<string, Speller | undefined>> {
  const spellers = new Map(metadata.schema.map((column) => [column.name, takeSpeller(column)]));
  // Parquet has no type for durations. Arrow notes them in a schema of its own.
  const arrow = noteOf(metadata, 'ARROW:schema');
  if (!arrow) return spellers;
  const { tableFromIPC, Type } = await import('@uwdata/flechette');
  for (const { name, type } of tableFromIPC(new Uint8Array(Buffer.from(arrow, 'base64'))).schema
    .fields) {
    if (type.typeId !== Type.Duration) continue;
    spellers.set(name, (count) => splitDays(count, type.unit).join(' days '));
  }
  return spellers;
}

/** Bytes become text, or else hexadecimal digits, so that none are lost. */
function spell(value: unknown, key: string, spellers: Map<string, Speller | undefined>): unknown {
  const speller = spellers.get(key);
  if (value instanceof Uint8Array) {
    const bytes = Buffer.from(value);
    const hex = `0x${bytes.toString('hex')}`;
    if (speller) return speller(BigInt.asIntN(8 * bytes.length, BigInt(hex)));
    return isUtf8(bytes) ? bytes.toString() : hex;
  }
  if (Array.isArray(value)) return value.map((item) => spell(item, 'element', spellers));
  if (value?.constructor === Object) {
    const fields = value as Fields;
    for (const name in fields) fields[name] = spell(fields[name], name, spellers);
  }
  return speller && (typeof value === 'bigint' || typeof value === 'number')
    ? speller(value)
    : value;
}

/** The records of a Parquet file, with one row group in memory at a time. */
export async function* parquetRecords(
  name: string,
  source: string | ArrayBuffer,
  shared: Fields = {},
): AsyncIterable<unknown[]> {
  const [parquet, { compressors }] = await Promise.all([
    import('hyparquet'),
    import('hyparquet-compressors'),
  ]);
  const file: AsyncBuffer =
    typeof source === 'string' ? await parquet.asyncBufferFromFile(source) : source;
  try {
    const metadata = await parquet.parquetMetadataAsync(file);
    checkRowCount(name, Number(metadata.num_rows));
    const spellers = await findSpellers(metadata);
    // Pandas stores its index last, or just its range. In CSV it comes first.
    const [index] = JSON.parse(noteOf(metadata, 'pandas') ?? '{}').index_columns ?? [];
    const key = index?.kind ? index.name : index;
    const complete = (record: Fields, row: number) => ({
      ...(key && { [key]: index.start + index.step * row }),
      ...(spell(record, '', spellers) as Fields),
      ...shared,
    });
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const rowEnd = rowStart + Number(group.num_rows);
      const settings = { file, metadata, compressors, parsers, utf8: false, rowStart, rowEnd };
      const records = await parquet.parquetReadObjects(settings);
      for (let at = 0; at < records.length; at += BATCH_ROWS) {
        const batch = records.slice(at, at + BATCH_ROWS);
        yield batch.map((record, row) => complete(record, rowStart + at + row));
      }
      rowStart = rowEnd;
    }
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    throw new InputError(`${name} is a Parquet file that is cut short or damaged.`, { cause });
  }
}

/** The parts of one table. Folders such as `year=2024` hold a column's value. */
export async function* parquetParts(folder: string, parts: string[]): AsyncIterable<unknown[]> {
  for (const part of parts) {
    const values = [...part.matchAll(/([^/\\=]+)=([^/\\]*)(?=[/\\])/g)].map(([, key, value]) => [
      key,
      value === '__HIVE_DEFAULT_PARTITION__' ? '' : unescapePercents(value),
    ]);
    yield* parquetRecords(join(folder, part), join(folder, part), Object.fromEntries(values));
  }
}
