import { counted, InputError } from '@driftgraph/core';
import { isKnownName } from '../columns/names.ts';
import { peek } from '../input/peek.ts';
import { checkRowCount } from '../limits.ts';
import type { TableOptions } from '../options.ts';
import { isMissing } from '../values/kind.ts';
import { quote } from '../wording.ts';
import type { Heading, TableKind } from './find-header.ts';
import { isBlank, mayBeData, type Row, type RowBatches } from './row.ts';
import { findRowWidth, type RowWidth } from './row-width.ts';

export interface TableFormat {
  readonly name: string;
  readonly unit: 'line' | 'record';
  /** The keys of records, which grow as they are read. */
  readonly keys: string[];
  readonly delimiter?: string;
}

interface TableParts extends TableFormat, Heading {
  readonly sample: Row[];
  readonly comments: string[];
  readonly batches: RowBatches;
  readonly kind: TableKind;
}

/** What is wrong with a row. `fault` goes on from `"n/a" in column "time"`. */
export interface Problem {
  readonly column: number;
  readonly fault: string;
  /** Where it is not simply the cell's text. */
  readonly value?: string;
}

/** Rows of text in any format. It leaves out what is not data, and reports bad rows. */
export class Table {
  readonly name: string;
  /** What a row holds, such as `event`. */
  readonly noun: string;
  readonly delimiter?: string;
  readonly header?: readonly string[];
  /** The first rows. */
  readonly sample: readonly Row[];
  /** The comments among them. */
  readonly comments: readonly string[];
  readonly notes: string[] = [];
  /** How many bad rows were left out. */
  skippedRows = 0;
  readonly #parts: TableParts;
  readonly #options: TableOptions;
  readonly #width: RowWidth;
  #batches: RowBatches;

  constructor(parts: TableParts, options: TableOptions) {
    const header = parts.header ?? parts.kind.header;
    this.#width =
      parts.keys.length > 0
        ? { least: 0, most: Infinity, header }
        : findRowWidth(parts.sample, header, parts.delimiter);
    this.name = parts.name;
    this.noun = parts.kind.noun;
    this.delimiter = parts.delimiter;
    this.header = this.#width.header;
    this.sample = parts.sample.filter((row) => !(row.marked ? this.#findFault(row) : row.fault));
    this.comments = parts.comments;
    this.#parts = parts;
    this.#options = options;
    this.#batches = parts.batches;
    const [first] = parts.sample;
    if (this.sample.length === 0) throw this.refuse(`${this.#findFault(first)}.`, first.line);
    if (parts.titles.length > 0) {
      const title = quote(parts.titles[0].cells.join(' ').trim());
      this.note(`skipped ${counted(parts.titles.length, 'line')} above the table, from ${title}.`);
    }
  }

  get width(): number {
    return Number.isFinite(this.#width.most) ? this.#width.most : this.#parts.keys.length;
  }

  /** Whether the file itself has a header, with a name that is usual or that the user gave. */
  get hasOwnNames(): boolean {
    const { header = [], kind } = this.#parts;
    return header.some((name) => isKnownName(name) || kind.names?.includes(name));
  }

  /** Such as `column "time"`, or `column 3` where it has no name. */
  describeColumn(column: number): string {
    return `column ${this.header?.[column] ? quote(this.header[column]) : column + 1}`;
  }

  /** Adds a sentence for the user, after the table's name. */
  note(sentence: string): void {
    this.notes.push(`${this.name}: ${sentence}`);
  }

  /** An error about one line, or the table as a whole. */
  refuse(sentence: string, line?: number): InputError {
    return new InputError(
      `${this.name}${line ? `, ${this.#parts.unit} ${line}` : ''}: ${sentence}`,
    );
  }

  /** At least `count` of the first rows, or else all, ahead of `forEachRow`. */
  async lookAhead(count: number): Promise<{ rows: Row[]; complete: boolean }> {
    const total = (batches: Row[][]) => batches.reduce((sum, batch) => sum + batch.length, 0);
    const { head, all } = await peek(this.#batches, (some) => total(some) >= count);
    this.#batches = all;
    const rows = head.flat().filter((row) => this.#isData(row) && !this.#findFault(row));
    return { rows: rows.length > 0 ? rows : [...this.sample], complete: total(head) < count };
  }

  #isData(row: Row): boolean {
    const { cells, line, marked } = row;
    if (line < this.#parts.firstLine) return false;
    if (marked !== undefined) {
      return !this.#options.comments && mayBeData(row) && !this.#findFault(row);
    }
    const first = cells[0];
    if ((!first || first[0] === '-' || first[0] === '=' || first[0] === ':') && isBlank(row)) {
      // In a record, unlike a line of bare separators, the empty values were put there.
      return this.#parts.keys.length > 0;
    }
    const { header } = this.#parts;
    const repeatsHeader = (name: string, column: number) => name === (cells[column] ?? '');
    return !(header && first === header[0] && header.every(repeatsHeader));
  }

  #findFault({ cells, fault }: Row): string | undefined {
    const { least, most } = this.#width;
    if (fault || (cells.length >= least && cells.length <= most)) return fault;
    if (cells.length > most) {
      const endsInComment = this.delimiter === ' ' && cells[most][0] === '#';
      if (endsInComment || cells.slice(most).every((cell) => cell === '')) return undefined;
    }
    const text = quote(cells.join(this.delimiter ?? ','));
    const expected = `${this.header ? 'the header has' : 'other rows have'} ${most}`;
    return `${text} has ${counted(cells.length, 'value')}, but ${expected}`;
  }

  #describe({ cells }: Row, { column, fault, value = cells[column] }: Problem): string {
    const where = this.describeColumn(column);
    return value ? `${quote(value)} in ${where} ${fault}` : `${where} has no value`;
  }

  /** Hands each row of data to `read`, which returns what is wrong with it, if anything. */
  async forEachRow(read: (row: Row) => Problem | undefined): Promise<void> {
    const { skipBadRows, signal } = this.#options;
    const counts = { good: 0, bad: 0, marked: 0, comments: 0 };
    let firstBad = '';
    const reject = (row: Row, fault: string, count = 1) => {
      if (!skipBadRows) {
        throw this.refuse(`${fault}. Fix the row, or pass --skip-bad-rows.`, row.line);
      }
      firstBad ||= `${this.#parts.unit} ${row.line}: ${fault}`;
      counts.bad += count;
    };
    // A line such as #a,b,c is a comment, unless ids turn out to start with that mark.
    let doubtful: { row: Row; fault: string; count: number } | undefined;

    for await (const rows of this.#batches) {
      signal?.throwIfAborted();
      for (const row of rows) {
        const isMarked = row.marked !== undefined;
        if (!this.#isData(row)) {
          if (isMarked && counts.good > 0) counts.comments++;
          continue;
        }
        const problem = this.#findFault(row) ?? read(row);
        if (problem === undefined) {
          counts.good++;
          if (isMarked) counts.marked++;
          continue;
        }
        const fault = typeof problem === 'string' ? problem : this.#describe(row, problem);
        // A spreadsheet's #N/A is no comment.
        if (!isMarked || isMissing(row.cells[0])) reject(row, fault);
        else if (counts.good > 0) {
          doubtful ??= { row, fault, count: 0 };
          doubtful.count++;
        }
      }
      checkRowCount(this.name, counts.good);
    }

    if (doubtful && counts.marked > 0) reject(doubtful.row, doubtful.fault, doubtful.count);
    else counts.comments += doubtful?.count ?? 0;
    if (counts.good === 0) {
      const cause = firstBad && ` No row can be read, from ${firstBad}.`;
      throw new InputError(`${this.name} has no ${this.noun}s.${cause}`);
    }
    if (counts.comments > 0)
      this.note(`skipped ${counted(counts.comments, 'comment line')} among the rows.`);
    if (counts.bad > 0) this.note(`skipped ${counted(counts.bad, 'bad row')}, from ${firstBad}.`);
    this.skippedRows = counts.bad;
  }
}
