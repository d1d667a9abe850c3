import { IdDictionary } from '@driftgraph/temporal-graph';
import { noteOddIds, restoreIds } from '../nodes/ids.ts';
import { MarkedRows } from '../table/marked-rows.ts';
import type { Row } from '../table/row.ts';
import type { Table } from '../table/table.ts';
import { GrowingArray } from '../values/growing-array.ts';

interface NodePairs {
  readonly ids: readonly string[];
  readonly sources: Int32Array;
  readonly targets: Int32Array;
}

const IDS_AT_ONCE = 512;

/** The sources and targets of events, numbered as they come. */
export class NodeColumns {
  readonly #dictionary = new IdDictionary();
  readonly #sources = new GrowingArray(Int32Array);
  readonly #targets = new GrowingArray(Int32Array);
  /** Sources and targets in turn, not yet numbered. */
  #waiting = new Array<string>(IDS_AT_ONCE);
  #waitingCount = 0;
  readonly #numbers = new Int32Array(IDS_AT_ONCE);
  readonly #marked = new MarkedRows();

  get length(): number {
    return this.#sources.length + this.#waitingCount / 2;
  }

  push(source: string, target: string, row: Row): void {
    this.#waiting[this.#waitingCount++] = source;
    this.#waiting[this.#waitingCount++] = target;
    if (this.#waitingCount === IDS_AT_ONCE) this.#numberWaiting();
    this.#marked.add(row);
  }

  #numberWaiting(): void {
    const numbers = this.#numbers;
    this.#waiting.length = this.#waitingCount;
    this.#dictionary.addAll(this.#waiting, numbers);
    for (let i = 0; i < this.#waitingCount; i += 2) {
      this.#sources.push(numbers[i]);
      this.#targets.push(numbers[i + 1]);
    }
    this.#waiting = new Array(IDS_AT_ONCE);
    this.#waitingCount = 0;
  }

  finish(table: Table): NodePairs {
    this.#numberWaiting();
    const [sources, targets] = [this.#sources.values, this.#targets.values];
    this.#marked.check(table, this.#dictionary, [sources, targets]);
    const ids = restoreIds(table, this.#dictionary.ids);
    noteOddIds(table, ids);
    return { ids, sources, targets };
  }
}

/** Whether any id is both a source and a target. */
export function sidesOverlap({ ids, sources, targets }: NodePairs): boolean {
  const isSource = new Uint8Array(ids.length);
  for (const source of sources) isSource[source] = 1;
  return targets.some((target) => isSource[target] === 1);
}

/** Makes sources and targets different nodes, called `user:ID` and `item:ID`. */
export function separateSides(pairs: NodePairs): NodePairs {
  const dictionary = new IdDictionary();
  const rename = (nodes: Int32Array, prefix: string) => {
    const renamed = new Int32Array(pairs.ids.length).fill(-1);
    return nodes.map((node) => {
      if (renamed[node] < 0) renamed[node] = dictionary.add(prefix + pairs.ids[node]);
      return renamed[node];
    });
  };
  const [sources, targets] = [rename(pairs.sources, 'user:'), rename(pairs.targets, 'item:')];
  return { ids: dictionary.ids, sources, targets };
}
