import { isUtf8 } from 'node:buffer';
import { join } from 'node:path';
import { unescape as unescapePercents } from 'node:querystring';
import { InputError } from '@driftgraph/core';
import type { AsyncBuffer, FileMetaData, SchemaElement, SchemaTree } from 'hyparquet';
import { checkRowCount } from '../limits.ts';

type Fields = Record<string, unknown>;
type Speller = (value: bigint | number) => string;
type Spellers = Map<SchemaElement, Speller | undefined>;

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

const twoDigits = (value: number) => String(Math.floor(value)).padStart(2, '0');

/** The whole days in so many ticks, and the rest as a clock. */
function splitDays(
  count: bigint | number,
  unit: keyof typeof TICKS,
): [days: number, clock: string] {
  const nanos = BigInt(count) * BigInt(TICKS[unit]);
  const rest = ((nanos % DAY) + DAY) % DAY;
  const [seconds, part] = [Math.floor(Number(rest) / 1e9), Number(rest) % 1e9];
  const clock = `${twoDigits(seconds / 3600)}:${twoDigits((seconds / 60) % 60)}:${twoDigits(seconds % 60)}`;
  return [Number((nanos - rest) / DAY), part ? `${clock}.${String(part).padStart(9, '0')}` : clock];
}

function spellDay(days: number): string {
  const date = new Date(86_400_000 * days);
  return `${date.getUTCFullYear()}-${twoDigits(date.getUTCMonth() + 1)}-${twoDigits(date.getUTCDate())}`;
}

const spellTimestamp: Speller = (nanos) => {
  const [days, clock] = splitDays(nanos, 'NANOS');
  return `${spellDay(days)} ${clock}`;
};

/** The library's Dates would drop the microseconds. */
const parsers = {
  timestampFromMilliseconds: (count: bigint) => count * 1_000_000n,
  timestampFromMicroseconds: (count: bigint) => count * 1000n,
  timestampFromNanoseconds: (count: bigint) => count,
  dateFromDays: spellDay,
};

const noteOf = ({ key_value_metadata }: FileMetaData, key: string) =>
  key_value_metadata?.find((entry) => entry.key === key)?.value;

/**
 * Values are spelt as a CSV file would have them, so that a table reads the same in both. Types
 * that the library would round or refuse are struck from the schema, and come as they are stored.
 */
function takeSpeller(column: SchemaElement): Speller | undefined {
  const { converted_type: type = '', logical_type: logical, scale = 0 } = column;
  const unit = logical?.type === 'TIME' ? logical.unit : /^TIME_(.+)/.exec(type)?.[1];
  if (unit) return (count) => splitDays(count, unit as 'NANOS')[1];
  if (/TIMESTAMP|INT96/.test(`${type} ${logical?.type} ${column.type}`)) return spellTimestamp;
  if (column.type === 'FLOAT') return (value) => spellFloat(Number(value));
  if (!/DECIMAL|INTERVAL|BSON|GEO/.test(`${type} ${logical?.type}`)) return undefined;
  Object.assign(column, { converted_type: undefined, logical_type: undefined });
  return type === 'DECIMAL' ? (value) => spellDecimal(BigInt(value), scale) : undefined;
}

async function findSpellers(metadata: FileMetaData): Promise<Spellers> {
  const spellers = new Map(metadata.schema.map((column) => [column, takeSpeller(column)]));
  // Parquet has no type for durations. Arrow notes them in a schema of its own.
  const arrow = noteOf(metadata, 'ARROW:schema');
  if (!arrow) return spellers;
  const { tableFromIPC, Type } = await import('@uwdata/flechette');
  for (const { name, type } of tableFromIPC(new Uint8Array(Buffer.from(arrow, 'base64'))).schema
    .fields) {
    const column = metadata.schema.find((element) => element.name === name);
    if (!column || type.typeId !== Type.Duration) continue;
    spellers.set(column, (count) => splitDays(count, type.unit).join(' days '));
  }
  return spellers;
}

/** Bytes become text, or else hexadecimal digits, so that none are lost. */
function spell(value: unknown, node: SchemaTree, spellers: Spellers): unknown {
  const speller = spellers.get(node.element);
  if (value instanceof Uint8Array) {
    const bytes = Buffer.from(value);
    const hex = `0x${bytes.toString('hex')}`;
    if (speller) return speller(BigInt.asIntN(8 * bytes.length, BigInt(hex)));
    return isUtf8(bytes) ? bytes.toString() : hex;
  }
  if (Array.isArray(value)) {
    const item = node.children[0]?.children[0] ?? node.children[0] ?? node;
    return value.map((member) => spell(member, item, spellers));
  }
  for (const child of value?.constructor === Object ? node.children : []) {
    const [fields, { name }] = [value as Fields, child.element];
    fields[name] = spell(fields[name], child, spellers);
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
    const schema = parquet.parquetSchema(metadata);
    // Pandas stores its index last, or just its range. In CSV it comes first.
    const [index] = JSON.parse(noteOf(metadata, 'pandas') ?? '{}').index_columns ?? [];
    const key = index?.kind ? index.name : index;
    const complete = (record: Fields, row: number) => {
      const fields = Object.assign(spell(record, schema, spellers) as Fields, shared);
      return key ? { [key]: index.start + index.step * row, ...fields } : fields;
    };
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
