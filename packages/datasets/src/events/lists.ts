import { IdDictionary } from '@driftgraph/temporal-graph';
import { checkRowCount } from '../limits.ts';
import { isValue } from '../table/row.ts';
import type { Table } from '../table/table.ts';
import { quote } from '../wording.ts';
import type { NodePairs } from './node-columns.ts';

/** From the least likely inside a name to the most. */
const SEPARATORS = [';', '|', ',', '\n', ' '];
const BRACKETED = /^(?:\[(?:\s*(?:["'\d].*)?)\]|\{.*,.*\})$/s;
const ITEM = /"((?:[^"\\]|\\.)*)"|'([^']*)'|([^,\s][^,]*)/g;
/** With any name before it, as in `"Oak, Ann" <ann@x.test>`. */
const ADDRESS = /[\s,;|]*((?:"[^"]*"|[^@"])+@[^\s,;|@]+(?: <[^>]*>| \([^)]*\))?)/gy;

/** The members of a cell that is a list by its own looks: in brackets, or of several addresses. */
function evidentMembers(cell: string): string[] | undefined {
  if (BRACKETED.test(cell)) {
    const items = [...cell.slice(1, -1).matchAll(ITEM)];
    return items.map(
      ([, double, single, bare]) => double?.replace(/\\(["\\])/g, '$1') ?? single ?? bare.trim(),
    );
  }
  if (!cell.includes('@') || !/[\s,;|]/.test(cell)) return undefined;
  const isWhole = /^[\s,;|]*$/.test(cell.replace(ADDRESS, ''));
  return isWhole ? [...cell.matchAll(ADDRESS)].map(([, address]) => address) : undefined;
}

const splitBy = (cell: string, separator: string) =>
  cell.split(separator).flatMap((member) => member.trim() || []);

/** Whether a separator makes lists: most of their members also come alone, as "Oak" and "Ann" do not. */
function makesLists(table: Table, cells: string[], separator: string, ends: Ends): boolean {
  const lists = cells.filter(
    (cell) => cell.includes(separator) && splitBy(cell, separator).length > 1 && !isValue(cell),
  );
  if (lists.length === 0) return false;
  const members = lists.flatMap((cell) => splitBy(cell, separator));
  const known = members.filter(ends.isNode);
  // A name is found on both sides, and a list as a rule on one.
  if (separator === ' ' || ends.onBothSides(lists)) {
    return known.length === members.length;
  }
  if (2 * known.length > members.length) return true;
  const places = (place: number) => lists.map((cell) => splitBy(cell, separator).at(place));
  const lasts = new Set(places(-1));
  const reused = new Set([...known, ...places(0).filter((first) => lasts.has(first))]);
  if (reused.size < Math.max(2, new Set(members).size / 10)) return false;
  throw table.refuse(
    `${quote(lists[0])} could be one id or a list of them. Pass --lists '${separator}' for an event with each member, or --lists none.`,
  );
}

interface Ends {
  readonly isNode: (id: string) => boolean;
  readonly onBothSides: (ids: string[]) => boolean;
}

function endsOf({ ids, sources, targets }: NodePairs): Ends {
  const dictionary = new IdDictionary(ids);
  const sides = new Uint8Array(ids.length);
  for (let event = 0; event < sources.length; event++) {
    sides[sources[event]] |= 1;
    sides[targets[event]] |= 2;
  }
  return {
    isNode: (id) => dictionary.indexOf(id) >= 0,
    onBothSides: (some) => some.reduce((all, id) => all | sides[dictionary.indexOf(id)], 0) === 3,
  };
}

/**
 * Makes an event for each member of a list, if any id is one. `rows` gives each event's row, and
 * `separators` are those found or given.
 */
export function expandLists(
  table: Table,
  pairs: NodePairs,
  given?: string,
): { pairs: NodePairs; rows: Int32Array; separators?: string } | undefined {
  const { ids, sources, targets } = pairs;
  const odd = given === 'none' ? [] : ids.filter((id) => given || /[\s,;|]|^\[/.test(id));
  if (odd.length === 0) return undefined;
  const lists = new Map(odd.map((id) => [id, evidentMembers(id)]));
  const doubtful = odd.filter((id) => !lists.get(id));
  const ends = endsOf(pairs);
  const separators = given ? [...given] : [];
  let cells = doubtful;
  for (const separator of given ? [] : SEPARATORS) {
    if (!makesLists(table, cells, separator, ends)) continue;
    separators.push(separator);
    cells = cells.filter((cell) => !cell.includes(separator));
  }
  for (const id of doubtful) {
    const separator = separators.find((some) => id.includes(some));
    if (separator) lists.set(id, splitBy(id, separator));
  }
  const example = odd.find((id) => (lists.get(id)?.length ?? 1) !== 1 || BRACKETED.test(id));
  if (!example) return undefined;

  const members = ids.map((id) => [...new Set(lists.get(id) ?? [id])]);
  const sizeOf = (row: number) => members[sources[row]].length * members[targets[row]].length;
  const count = sources.reduce((sum, _, row) => sum + sizeOf(row), 0);
  checkRowCount(table.name, count);
  const dictionary = new IdDictionary();
  const [from, to, rows] = [0, 1, 2].map(() => new Int32Array(count));
  for (let row = 0, event = 0; row < sources.length; row++) {
    for (const source of members[sources[row]]) {
      for (const target of members[targets[row]]) {
        from[event] = dictionary.add(source);
        to[event] = dictionary.add(target);
        rows[event++] = row;
      }
    }
  }
  table.note(
    `a list such as ${quote(example)} is an event for each member. --lists none keeps it whole.`,
  );
  const expanded = { ids: dictionary.ids, sources: from, targets: to };
  return { pairs: expanded, rows, separators: separators.join('') || undefined };
}
