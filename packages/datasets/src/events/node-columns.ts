import { InputError } from '@driftgraph/core';
import { IdDictionary } from '@driftgraph/temporal-graph';
import { noteOddIds, restoreIds } from '../nodes/ids.ts';
import type { Row } from '../table/row.ts';
import type { Table } from '../table/table.ts';
import { GrowingArray } from '../values/growing-array.ts';
import { quote } from '../wording.ts';

export interface NodePairs {
  readonly ids: readonly string[];
  readonly sources: Int32Array;
  readonly targets: Int32Array;
}

const IDS_AT_ONCE = 512;

const isNumeral = (id: string) => /^\d+$/.test(id);

/** The sources and targets of events, numbered as they come. */
export class NodeColumns {
  readonly #dictionary = new IdDictionary();
  readonly #sources = new GrowingArray(Int32Array);
  readonly #targets = new GrowingArray(Int32Array);
  /** Sources and targets in turn, not yet numbered. */
  #waiting: string[] = [];
  /** The first cells of rows that start as comments do. */
  readonly #markedIds = new Set<string>();
  #markedCount = 0;
  #firstMarked?: Row;

  get length(): number {
    return this.#sources.length + this.#waiting.length / 2;
  }

  push(source: string, target: string, row: Row): void {
    if (this.#waiting.push(source, target) === IDS_AT_ONCE) this.#numberWaiting();
    if (row.marked === undefined) return;
    this.#firstMarked ??= row;
    this.#markedCount++;
    this.#markedIds.add(row.cells[0]);
  }

  #numberWaiting(): void {
    const numbers = this.#dictionary.addAll(this.#waiting);
    for (let i = 0; i < numbers.length; i += 2) {
      this.#sources.push(numbers[i]);
      this.#targets.push(numbers[i + 1]);
    }
    this.#waiting = [];
  }

  /** `#ann,bo,3` is a hashtag's row or a row put aside. The other rows usually tell which. */
  #checkMarkedRows(table: Table): void {
    const row = this.#firstMarked;
    if (!row) return;
    const dictionary = this.#dictionary;
    const marked = new Set([...this.#markedIds].map((id) => dictionary.indexOf(id)));
    let uses = 0;
    for (const { values } of [this.#sources, this.#targets]) {
      for (const node of values) if (marked.has(node)) uses++;
    }
    const isUnmarked = (id: string) => !this.#markedIds.has(id);
    const looksPutAside = (id: string) =>
      isNumeral(id.slice(1)) || dictionary.indexOf(id.slice(1)) >= 0;
    const hasTags =
      uses > this.#markedCount || dictionary.ids.some((id) => /^[#%]/.test(id) && isUnmarked(id));
    const isDoubtful =
      !hasTags &&
      this.#markedCount < this.length &&
      ([...this.#markedIds].some(looksPutAside) ||
        dictionary.ids.filter(isUnmarked).every(isNumeral));
    const [first] = row.cells;
    if (isDoubtful || marked.has(-1)) {
      throw new InputError(
        `${table.place(row.line)}: ${quote(row.marked ?? '')} could be a comment or an event. Pass --comments '${first[0]}' to skip such lines, or --comments none to read them.`,
      );
    }
    table.note(`lines that start as ${quote(first)} does are read as events, not as comments.`);
  }

  finish(table: Table): NodePairs {
    this.#numberWaiting();
    this.#checkMarkedRows(table);
    const ids = restoreIds(table, this.#dictionary.ids);
    noteOddIds(table, ids);
    return { ids, sources: this.#sources.values, targets: this.#targets.values };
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
