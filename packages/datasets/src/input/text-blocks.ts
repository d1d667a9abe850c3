import { InputError } from '@driftgraph/core';
import { LONGEST_LINE } from '../limits.ts';
import { quote } from '../wording.ts';
import type { ByteInput } from './open-input.ts';

/** Whole lines, joined by line feeds, with none after the last. */
export interface TextBlock {
  readonly text: string;
  readonly firstLine: number;
  /** A reader that has split the text may set this, which saves counting its lines again. */
  lineCount?: number;
}

const BYTE_ORDER_MARKS = {
  '\xef\xbb\xbf': 'utf-8',
  '\xff\xfe': 'utf-16le',
  '\xfe\xff': 'utf-16be',
};

function createDecoder({ magic }: ByteInput, encoding: string): TextDecoder {
  const marked = Object.entries(BYTE_ORDER_MARKS).find(([mark]) => magic.startsWith(mark));
  try {
    return new TextDecoder(marked?.[1] ?? encoding, { fatal: true });
  } catch {
    throw new InputError(
      `--encoding ${quote(encoding)} is not known. Examples are utf-8, utf-16le, windows-1252 and shift_jis.`,
    );
  }
}

export function countLines(text: string): number {
  let count = 1;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

export async function* decodedText(input: ByteInput, encoding = 'utf-8'): AsyncIterable<string> {
  const decoder = createDecoder(input, encoding);
  const decode = (chunk?: Uint8Array): string => {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw new InputError(
        input.magic.includes('\0\0')
          ? `${input.name} is a binary file of a kind that cannot be read. Export its table as CSV or Parquet.`
          : `${input.name} is not valid ${decoder.encoding} text. Name its encoding with --encoding, such as --encoding windows-1252.`,
      );
    }
  };
  for await (const chunk of input.chunks) yield decode(chunk);
  yield decode();
}

/** Gives text one kind of line end, and one spelling of each accented letter. */
export async function* textBlocks(
  texts: AsyncIterable<string>,
  name: string,
): AsyncIterable<TextBlock> {
  let firstLine = 1;
  const toBlock = (text: string): TextBlock => {
    const nul = text.indexOf('\0');
    if (nul >= 0) {
      throw new InputError(
        `${name}, line ${firstLine - 1 + countLines(text.slice(0, nul))}: there is a NUL character, so this is not plain text. If it is UTF-16, pass --encoding utf-16le.`,
      );
    }
    return { text: /[\u0300-\uffff]/.test(text) ? text.normalize() : text, firstLine };
  };

  let unfinished = '';
  let afterReturn = false;
  for await (const decoded of texts) {
    if (decoded === '') continue;
    let text: string = afterReturn && decoded[0] === '\n' ? decoded.slice(1) : decoded;
    afterReturn = text.endsWith('\r');
    if (text.includes('\r')) text = text.replace(/\r\n?/g, '\n');
    const end = text.lastIndexOf('\n');
    if (unfinished.length + (end < 0 ? text.length : text.indexOf('\n')) > LONGEST_LINE) {
      throw new InputError(
        `${name}, line ${firstLine}: the line is longer than the limit of ${LONGEST_LINE} characters.`,
      );
    }
    if (end >= 0) {
      const block = toBlock(unfinished + text.slice(0, end));
      yield block;
      firstLine += block.lineCount ?? countLines(block.text);
    }
    unfinished = end < 0 ? unfinished + text : text.slice(end + 1);
  }
  if (unfinished !== '') yield toBlock(unfinished);
}
