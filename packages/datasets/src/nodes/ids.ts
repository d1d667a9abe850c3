import { needsEscape, unescapeFormula } from '../format-table.ts';
import type { Table } from '../table/table.ts';
import { isMissing } from '../values/kind.ts';
import { quote } from '../wording.ts';

/**
 * Takes off the apostrophes that `formatTable` puts before formulas. A table that has a bare
 * formula was not written that way, and is left alone, so two ids never become one.
 */
export function restoreIds(table: Table, ids: readonly string[]): readonly string[] {
  const isEscaped = (id: string) => unescapeFormula(id) !== id;
  if (table.delimiter === undefined || !ids.some(isEscaped)) return ids;
  return ids.some((id) => needsEscape(id) && !isEscaped(id)) ? ids : ids.map(unescapeFormula);
}

/** Ids are taken as the text they are. This points out those that another program may have spoilt. */
export function noteOddIds(table: Table, ids: readonly string[]): void {
  const missing = ids.find(isMissing);
  if (missing !== undefined) {
    table.note(`${quote(missing)} is read as an id. If it marks a missing value, remove its rows.`);
  }
  const rounded = ids.find((id) => /^\d[.,]\d+E\+\d\d$/i.test(id));
  if (rounded) {
    table.note(`the id ${quote(rounded)} looks rounded by a spreadsheet, which can merge nodes.`);
  }
  const pointed = new Set(ids.filter((id) => id.endsWith('.0')));
  const twin = pointed.size > 0 && ids.find((id) => pointed.has(`${id}.0`));
  if (twin) table.note(`${quote(twin)} and ${quote(`${twin}.0`)} are read as different ids.`);
  noteLookalikes(table, ids, 'ids');
}

/** More names than this were not typed by hand. */
const MOST_TYPED = 10_000;

/** Points out names that were typed in two ways, such as Sales and sales. */
export function noteLookalikes(table: Table, names: readonly string[], noun: string): void {
  if (names.length > MOST_TYPED) return;
  const seen = new Map<string, string>();
  for (const name of names) {
    const plain = name
      .normalize('NFKC')
      .toLowerCase()
      .replace(/\.$|^[^<]*<(?=.*@)|>$/g, '');
    const twin = seen.get(plain);
    if (twin) {
      table.note(`${quote(twin)} and ${quote(name)} are read as different ${noun}.`);
      return;
    }
    seen.set(plain, name);
  }
}
