import type { DecimalMark } from '../options.ts';
import type { Table } from '../table/table.ts';
import { quote } from '../wording.ts';
import { parseNumber } from './numbers.ts';
import { ValueColumn } from './value-column.ts';

const MARKS = ['point', 'comma'] as const;

/** Numbers with either decimal mark, and any separator of thousands. */
export class NumberColumn<T extends Float32Array | Float64Array> extends ValueColumn<T> {
  constructor(Type: new (length: number) => T, decimal?: DecimalMark) {
    super(Type, parseNumber, decimal ? [MARKS.indexOf(decimal)] : [0, 1]);
  }

  /** Why `push` refused the cell. */
  explain(text: string, expected = 'a number'): string {
    const trait = `a decimal ${MARKS[this.ways[0]]}`;
    return this.conflict(text, trait, '--decimal') ?? `is not ${expected}`;
  }

  /** Known only if an option or a cell has settled it. */
  get decimal(): DecimalMark | undefined {
    return this.ways.length === 1 ? MARKS[this.ways[0]] : undefined;
  }

  finish(table: Table): T {
    const { candidates, doubt } = this;
    // 1.234 is a fraction, except where semicolons show that the comma may be the decimal mark.
    const isFraction = doubt?.text.includes('.') && table.delimiter !== ';';
    if (candidates.length === 1 || !doubt || isFraction) return candidates[0];
    const doubted = `${quote(doubt.text)} could be a fraction or a number of thousands`;
    throw table.refuse(`${doubted}. Pass --decimal point or --decimal comma.`, doubt.line);
  }
}
