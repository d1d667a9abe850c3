import { quote } from '../wording.ts';
import { GrowingArray } from './growing-array.ts';
import { anyReading, type Readings } from './numbers.ts';

/** A cell, for a message. */
interface Witness {
  readonly text: string;
  readonly line: number;
}

/**
 * A column that can be read in several ways, as `01/02/2024` and `1.234` can. It follows every way
 * that has fitted all cells so far, so that one cell anywhere settles the whole column.
 */
export class ValueColumn<T extends Float32Array | Float64Array> {
  /** The ways that still fit, as positions in what `parse` returns. */
  ways: number[];
  /** The first cell whose value depends on the way. */
  doubt?: Witness;
  /** The last cell that ruled out a way. */
  settler?: Witness;
  readonly #parse: (text: string) => Readings;
  /** One for all ways until they first differ, and then one for each. */
  #arrays: GrowingArray<T>[];

  constructor(Type: new (length: number) => T, parse: (text: string) => Readings, ways: number[]) {
    this.#arrays = [new GrowingArray(Type)];
    this.#parse = parse;
    this.ways = ways;
  }

  /** Adds the cell and returns its value, in the first way that fits. Adds nothing if that is NaN. */
  push(text: string, line: number): number {
    const readings = this.#parse(text);
    if (typeof readings !== 'number' && this.ways.length > 1) {
      return this.#pushEach(readings, { text, line });
    }
    const value = typeof readings === 'number' ? readings : readings[this.ways[0]];
    if (Number.isNaN(value)) return value;
    for (let index = 0; index < this.#arrays.length; index++) this.#arrays[index].push(value);
    return value;
  }

  #pushEach(readings: readonly number[], cell: Witness): number {
    const fits = this.ways.map((way) => !Number.isNaN(readings[way]));
    if (!fits.includes(true)) return NaN;
    if (fits.includes(false)) {
      this.ways = this.ways.filter((_, index) => fits[index]);
      if (this.#arrays.length > 1) this.#arrays = this.#arrays.filter((_, index) => fits[index]);
      this.settler = cell;
    }
    const values = this.ways.map((way) => readings[way]);
    if (this.#arrays.length === 1 && values.some((value) => value !== values[0])) {
      this.#arrays = values.map(() => this.#arrays[0].copy());
      this.doubt = cell;
    }
    for (const [index, array] of this.#arrays.entries()) array.push(values[index]);
    return values[0];
  }

  /** Explains a cell that `push` refused, if it would have fitted a way that is ruled out. */
  conflict(text: string, trait: string, flag: string): string | undefined {
    if (Number.isNaN(anyReading(this.#parse(text)))) return undefined;
    const { settler } = this;
    const reason = settler ? `${quote(settler.text)} on line ${settler.line} has` : `${flag} says`;
    return `does not have ${trait}, as ${reason}`;
  }

  /** Takes back the cells of a row that failed. */
  truncate(length: number): void {
    for (const array of this.#arrays) array.length = Math.min(array.length, length);
  }

  /** The values, in each way that gives different ones. */
  get candidates(): T[] {
    const all = this.#arrays.map((array) => array.values);
    const isSame = (a: T, b: T) => a === b || a.every((value, index) => value === b[index]);
    return all.every((values) => isSame(values, all[0])) ? [all[0]] : all;
  }
}
