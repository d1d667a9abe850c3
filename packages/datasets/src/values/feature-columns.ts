import type { Matrix } from '@driftgraph/core';
import { MOST_VALUES } from '../limits.ts';
import type { DecimalMark } from '../options.ts';
import type { Row } from '../table/row.ts';
import type { Problem, Table } from '../table/table.ts';
import { NumberColumn } from './number-column.ts';

const BOOLEANS = new Map(
  ['false', 'False', 'FALSE', 'true', 'True', 'TRUE'].map((text, index) => [
    text,
    index < 3 ? '0' : '1',
  ]),
);

export const isBoolean = (text: string): boolean => BOOLEANS.has(text);

/** Several columns of numbers, gathered into a matrix. */
export class FeatureColumns {
  readonly #values: NumberColumn<Float32Array>;
  readonly #columns: readonly number[];
  readonly #table: Table;
  #rows = 0;

  constructor(table: Table, columns: readonly number[], decimal?: DecimalMark) {
    this.#values = new NumberColumn(Float32Array, decimal);
    this.#columns = columns;
    this.#table = table;
  }

  /** Adds the whole row, or nothing. */
  push({ cells, line }: Row): Problem | undefined {
    if ((this.#rows + 1) * this.#columns.length > MOST_VALUES) {
      throw this.#table.refuse(`there are over ${MOST_VALUES} feature values, the limit.`);
    }
    for (const column of this.#columns) {
      const text = cells[column] ?? '';
      const value = this.#values.push(text > 'A' ? (BOOLEANS.get(text) ?? text) : text, line);
      if (Number.isFinite(Math.fround(value))) continue;
      this.#values.truncate(this.#rows * this.#columns.length);
      return { column, fault: Number.isNaN(value) ? this.#values.explain(text) : 'is too large' };
    }
    this.#rows++;
    return undefined;
  }

  finish(): Matrix {
    const data = this.#values.finish(this.#table);
    return { rows: this.#rows, columns: this.#columns.length, data };
  }
}
