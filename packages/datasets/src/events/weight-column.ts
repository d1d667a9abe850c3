import type { DecimalMark } from '../options.ts';
import type { Row } from '../table/row.ts';
import type { Problem, Table } from '../table/table.ts';
import { NumberColumn } from '../values/number-column.ts';

/** Weights are never negative. A column that nobody asked for is let go if any is, or all are 0. */
export class WeightColumn {
  readonly #values: NumberColumn<Float32Array>;
  readonly #column: number;
  readonly #isAskedFor: boolean;
  #firstNegative?: string;

  constructor(column: number, isAskedFor: boolean, decimal?: DecimalMark) {
    this.#values = new NumberColumn(Float32Array, decimal);
    this.#column = column;
    this.#isAskedFor = isAskedFor;
  }

  /** A record with no weight at all weighs 1. */
  push({ cells, line }: Row, isRecord: boolean): Problem | undefined {
    const column = this.#column;
    const text = cells[column] ?? (isRecord ? '1' : '');
    const weight = this.#values.push(text, line);
    if (Number.isNaN(weight)) return { column, fault: this.#values.explain(text) };
    if (weight < 0 && this.#isAskedFor)
      return { column, fault: 'is negative, as no weight may be' };
    if (weight < 0) this.#firstNegative ??= `${text} on line ${line}`;
    return Math.fround(weight) === Infinity ? { column, fault: 'is too large' } : undefined;
  }

  truncate(length: number): void {
    this.#values.truncate(length);
  }

  finish(table: Table): Float32Array | undefined {
    const weights = this.#firstNegative ? undefined : this.#values.finish(table);
    if (weights && (this.#isAskedFor || weights.some((weight) => weight > 0))) return weights;
    const fault = weights ? 'only zeros' : `negative values, such as ${this.#firstNegative}`;
    table.note(
      `${table.describeColumn(this.#column)} has ${fault}, so it is not used as a weight. Every event counts once.`,
    );
    return undefined;
  }
}
