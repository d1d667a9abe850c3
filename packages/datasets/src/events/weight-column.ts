import { counted } from '@driftgraph/core';
import type { DecimalMark } from '../options.ts';
import type { Row } from '../table/row.ts';
import type { Problem, Table } from '../table/table.ts';
import { NumberColumn } from '../values/number-column.ts';

export class WeightColumn extends NumberColumn<Float32Array> {
  readonly #column: number;

  constructor(column: number, decimal?: DecimalMark) {
    super(Float32Array, decimal);
    this.#column = column;
  }

  /** A record with no weight at all weighs 1. */
  pushRow({ cells, line }: Row, isRecord: boolean): Problem | undefined {
    const text = cells[this.#column] ?? (isRecord ? '1' : '');
    const weight = this.push(text, line);
    if (Number.isFinite(Math.fround(weight))) return undefined;
    return { column: this.#column, fault: weight ? 'is too large' : this.explain(text) };
  }

  /** A column that nobody asked for is let go if no value is positive. */
  finishWeights(table: Table, isAskedFor: boolean): Float32Array | undefined {
    const weights = this.finish(table);
    const where = table.describeColumn(this.#column);
    if (!isAskedFor && !weights.some((weight) => weight > 0)) {
      table.note(`${where} has no positive value, so it is not used. Every event counts once.`);
      return undefined;
    }
    const negative = weights.reduce((count, weight) => count + Number(weight < 0), 0);
    if (negative > 0) {
      table.note(
        `${where} is negative in ${counted(negative, 'event')}, which draw no nodes together.`,
      );
    }
    return weights;
  }
}
