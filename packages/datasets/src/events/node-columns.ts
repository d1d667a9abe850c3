import { IdDictionary } from '@driftgraph/temporal-graph';
import { MarkedRows } from '../table/marked-rows.ts';
import type { Row } from '../table/row.ts';
import type { Table } from '../table/table.ts';
import { GrowingArray } from '../values/growing-array.ts';

export interface NodePairs {
  readonly ids: readonly string[];
  readonly sources: Int32Array;
  readonly targets: Int32Array;
}

const IDS_AT_ONCE = 512;

/** The two ends of events or facts, numbered as they come. */
export class NodeColumns {
  length = 0;
  readonly #dictionary: IdDictionary;
  readonly #sources = new GrowingArray(Int32Array);
  readonly #targets = new GrowingArray(Int32Array);
  /** Sources and targets in turn, not yet numbered. */
  #waiting = new Array<string>(IDS_AT_ONCE);
  readonly #numbers = new Int32Array(IDS_AT_ONCE);
  readonly #marked = new MarkedRows();

  constructor(dictionary: IdDictionary = new IdDictionary()) {
    this.#dictionary = dictionary;
  }

  push(source: string, target: string, row: Row): void {
    const at = 2 * (this.length++ - this.#sources.length);
    this.#waiting[at] = source;
    this.#waiting[at + 1] = target;
    if (at + 2 === IDS_AT_ONCE) this.#numberWaiting();
    if (row.marked !== undefined) this.#marked.add(row);
  }

  #numberWaiting(): void {
    const [waiting, numbers] = [this.#waiting, this.#numbers];
    waiting.length = 2 * (this.length - this.#sources.length);
    this.#dictionary.addAll(waiting, numbers);
    const count = waiting.length / 2;
    const [sources, targets] = [this.#sources.extend(count), this.#targets.extend(count)];
    for (let i = 0; i < count; i++) {
      sources[i] = numbers[2 * i];
      targets[i] = numbers[2 * i + 1];
    }
    this.#waiting = new Array(IDS_AT_ONCE);
  }

  finish(table: Table): NodePairs {
    this.#numberWaiting();
    const [sources, targets] = [this.#sources.values, this.#targets.values];
    this.#marked.check(table, this.#dictionary, [sources, targets]);
    return { ids: this.#dictionary.ids, sources, targets };
  }
}
