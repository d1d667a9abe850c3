import type { IdDictionary } from '@driftgraph/temporal-graph';
import { quote } from '../wording.ts';
import type { Row } from './row.ts';
import type { Table } from './table.ts';

const isNumeral = (id: string) => /^\d+$/.test(id);

/** `#ann,bo,3` is a hashtag's row, or a row put aside. The other rows usually tell which. */
export class MarkedRows {
  readonly #ids = new Set<string>();
  #count = 0;
  #first?: Row;

  /** Takes note of a row that was read as data. */
  add(row: Row): void {
    this.#first ??= row;
    this.#count++;
    this.#ids.add(row.cells[0]);
  }

  /** Refuses marked rows that may be comments. `columns` hold the rows' numbers in `dictionary`. */
  check(table: Table, dictionary: IdDictionary, columns: Int32Array[]): void {
    const row = this.#first;
    if (!row) return;
    const marked = new Set([...this.#ids].map((id) => dictionary.indexOf(id)));
    const others = dictionary.ids.filter((id) => !this.#ids.has(id));
    let uses = 0;
    for (const column of columns) for (const node of column) if (marked.has(node)) uses++;

    const hasTags =
      uses > this.#count ||
      this.#count === columns[0].length ||
      others.some((id) => /^[#%]/.test(id));
    const looksPutAside = (id: string) =>
      isNumeral(id.slice(1)) || dictionary.indexOf(id.slice(1)) >= 0;
    const [first] = row.cells;
    if (
      marked.has(-1) ||
      (!hasTags && ([...this.#ids].some(looksPutAside) || others.every(isNumeral)))
    ) {
      throw table.refuse(
        `${quote(row.marked ?? '')} could be a comment or data. Pass --comments '${first[0]}' to skip such lines, or --comments none to read them.`,
        row.line,
      );
    }
    table.note(`lines that start as ${quote(first)} does are read as data, not as comments.`);
  }
}
