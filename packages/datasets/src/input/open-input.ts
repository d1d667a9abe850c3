import { statSync } from 'node:fs';
import { type FileHandle, open, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createPacer, InputError, type RunOptions } from '@driftgraph/core';
import { MOST_ROWS } from '../limits.ts';
import type { Source } from '../options.ts';
import { peek } from './peek.ts';

/** Small enough that a chunk's rows are garbage before the collector would move them. */
const CHUNK_BYTES = 2 ** 15;
const READ_BYTES = 2 ** 18;
const MAGIC_BYTES = 8;
/** Enough to tell the format by, where they have arrived. */
const START_BYTES = 2 ** 12;
const BEST_GZIP_RATIO = 1032;

type Chunks = AsyncIterable<Uint8Array>;

export interface ByteInput {
  readonly kind: 'text' | 'parquet' | 'npy';
  readonly name: string;
  readonly chunks: Chunks;
  /** The first bytes, after any decompression, as Latin-1. */
  readonly magic: string;
  /** Set where the chunks are a regular file's own bytes. */
  readonly path?: string;
}

export type Input =
  | ByteInput
  | { readonly kind: 'records'; readonly name: string; readonly records: AsyncIterable<unknown> }
  | { readonly kind: 'parts'; readonly name: string; readonly parts: string[] };

const FILE_FAULTS: Record<string, string> = {
  ENOENT: 'There is no file NAME.',
  ENOTDIR: 'There is no file NAME.',
  EACCES: 'NAME cannot be read: permission is denied.',
};

const EXPORT = 'Export its table as CSV or Parquet';
const OTHER_FORMATS: [magic: string | RegExp, remedy: string][] = [
  ['PK\x03\x04', 'a zip archive, such as an Excel workbook. Save it as CSV, or unpack it'],
  ['\xd0\xcf\x11\xe0', 'an Excel 97 workbook. Save it as CSV'],
  ['DRIFTGRF', 'a Driftgraph model. Name a table instead'],
  ['\xfd7zXZ\0', 'compressed with xz. Decompress it'],
  ['\x28\xb5\x2f\xfd', 'compressed with Zstandard. Decompress it'],
  [/^BZh\d1AY&/, 'compressed with bzip2. Decompress it'],
  [/^(?:ARROW1\0|FEA1\0|\xff{4})/, `an Arrow or Feather file. ${EXPORT}`],
  ['SQLite format', `an SQLite database. ${EXPORT}`],
  [
    /^(?:\xef\xbb\xbf)?\s*<(?:\?xml|!doctype|!--|(?:gexf|graphml|html)[\s>])/i,
    `XML, such as GEXF or GraphML. ${EXPORT}`,
  ],
  [
    /^\s*(?:\*(?:vertices|network) |(?:creator .*\s+)?graph\s*\[|(?:di)?graph[^\n,]*\{)/i,
    `a graph in Pajek, GML or DOT. ${EXPORT}`,
  ],
];

/** A pipe is not read ahead, since closing it would wait for that read. */
async function* readPieces(file: FileHandle, readsAhead: boolean): Chunks {
  const readNext = () => file.read(Buffer.allocUnsafe(READ_BYTES), 0, READ_BYTES);
  for (let piece = await readNext(); piece.bytesRead > 0; ) {
    const next = readsAhead ? readNext() : undefined;
    // A failure is thrown below, if the reader gets that far.
    next?.catch(() => {});
    yield piece.buffer.subarray(0, piece.bytesRead);
    piece = await (next ?? readNext());
  }
}

/** The last piece is not reported, so a small file is read without a word. */
async function* withProgress(pieces: Chunks, total: number, options: RunOptions): Chunks {
  const pace = createPacer(options);
  let done = 0;
  for await (const piece of pieces) {
    if (done > 0 && done < total) await pace({ phase: 'reading', done, total });
    done += piece.length;
    yield piece;
  }
}

async function* asChunks(pieces: AsyncIterable<unknown>): Chunks {
  for await (const piece of pieces) {
    const bytes = piece instanceof Uint8Array ? piece : Buffer.from(String(piece));
    for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
      yield bytes.subarray(at, at + CHUNK_BYTES);
    }
  }
}

async function* gunzip(chunks: Chunks, name: string): Chunks {
  const [{ createGunzip }, { pipeline }] = await Promise.all([
    import('node:zlib'),
    import('node:stream'),
  ]);
  try {
    // A failure anywhere in the pipeline is thrown by its last stream.
    yield* pipeline(chunks, createGunzip({ chunkSize: CHUNK_BYTES }), () => {});
  } catch (cause) {
    if (!(cause as NodeJS.ErrnoException).code?.startsWith('Z_')) throw cause;
    throw new InputError(`${name} is a gzip file that is cut short or damaged.`, { cause });
  }
}

async function identify(bytes: Chunks, name: string, size?: number): Promise<ByteInput> {
  const readMagic = async (chunks: Chunks) => {
    const { head, all } = await peek(chunks, (some) => Buffer.concat(some).length >= MAGIC_BYTES);
    return { magic: Buffer.concat(head).toString('latin1', 0, START_BYTES), chunks: all };
  };
  const outer = await readMagic(bytes);
  const gzipped = outer.magic.startsWith('\x1f\x8b');
  const { magic, chunks } = gzipped ? await readMagic(gunzip(outer.chunks, name)) : outer;
  const other = OTHER_FORMATS.find(([start]) =>
    typeof start === 'string' ? magic.startsWith(start) : start.test(magic),
  );
  if (other) throw new InputError(`${name} is ${other[1]}.`);
  // After its mark, a Parquet file goes on in binary, unlike text that starts with the id PAR1.
  const isParquet = magic.startsWith('PAR1\x15');
  const kind = isParquet ? 'parquet' : magic.startsWith('\x93NUMPY') ? 'npy' : 'text';
  if (size && kind === 'text' && size * (gzipped ? BEST_GZIP_RATIO : 1) > 2 * MOST_ROWS) {
    const { checkLength } = await import('./check-length.ts');
    // Other faults are left to the reading, which can place them.
    await checkLength(name, size, gzipped).catch((error) => {
      if (error instanceof InputError) throw error;
    });
  }
  return { kind, name, chunks, magic, path: gzipped || !size ? undefined : name };
}

/** The Parquet files in a folder and below it, apart from those that writers mark as not data. */
export async function findParts(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { recursive: true });
  const isPart = (entry: string) =>
    /\.(?:parquet|parq|pq)$/i.test(entry) &&
    !/(?:^|[/\\])[._][^=]*(?:$|[/\\])/.test(entry) &&
    statSync(join(folder, entry)).isFile();
  return entries.filter(isPart).sort();
}

async function withFile<T>(
  name: string,
  use: (input: Input) => Promise<T>,
  options: RunOptions,
): Promise<T> {
  let file: FileHandle | undefined;
  try {
    const about = statSync(name);
    if (about.isDirectory()) {
      const parts = await findParts(name);
      if (parts.length > 0) return await use({ kind: 'parts', name, parts });
      throw new InputError(`${name} is a folder, with no Parquet parts. Name a file in it.`);
    }
    file = await open(name);
    const chunks = asChunks(withProgress(readPieces(file, about.isFile()), about.size, options));
    return await use(await identify(chunks, name, about.isFile() ? about.size : undefined));
  } catch (cause) {
    const fault = FILE_FAULTS[(cause as NodeJS.ErrnoException).code ?? ''];
    throw fault ? new InputError(fault.split('NAME').join(name), { cause }) : cause;
  } finally {
    await file?.close();
  }
}

/** Opens any source, tells its format from its first bytes, and closes it after `use`. */
export async function withInput<T>(
  source: Source,
  use: (input: Input) => Promise<T>,
  options: RunOptions = {},
): Promise<T> {
  if (source instanceof URL) return withFile(fileURLToPath(source), use, options);
  if (typeof source === 'string' && source !== '-') return withFile(source, use, options);
  const given = source === '-' ? process.stdin : source instanceof Uint8Array ? [source] : source;
  if (!(Symbol.iterator in Object(given) || Symbol.asyncIterator in Object(given))) {
    throw new InputError('The input must be a path, a stream, or an iterable of records.');
  }
  const items = (async function* () {
    yield* given;
  })();
  try {
    const { head, all } = await peek<unknown>(items, (some) => some.length > 0);
    const name = source === '-' ? 'Standard input' : 'The input';
    const isBytes = head[0] instanceof Uint8Array || typeof head[0] === 'string';
    return await use(
      isBytes ? await identify(asChunks(all), name) : { kind: 'records', name, records: all },
    );
  } finally {
    // Not awaited, since a stream that has gone quiet may never answer.
    items.return().catch(() => {});
  }
}

/** All of the bytes at once, for formats that cannot be read in order. */
export async function collectBytes(chunks: Chunks): Promise<Uint8Array<ArrayBuffer>> {
  const pieces: Uint8Array[] = [];
  for await (const chunk of chunks) pieces.push(chunk);
  return new Uint8Array(Buffer.concat(pieces));
}
