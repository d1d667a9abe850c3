import { IdDictionary } from '@driftgraph/temporal-graph';
import { checkRowCount } from '../limits.ts';
import type { Table } from '../table/table.ts';
import { quote } from '../wording.ts';
import type { NodePairs } from './node-columns.ts';

/** From the least likely inside a name to the most. */
const SEPARATORS = [';', '|', '\n', ',', ' '];
const BRACKETED = /^(?:\[[^\]]*\]|\[["'].*["']\]|\{[^:]*,[^:]*\})$/s;
const ITEM = /"((?:[^"\\]|\\.)*)"|'([^']*)'|([^,\s][^,]*)/g;
/** With any name before it, as in `"Oak, Ann" <ann@x.test>`; or else what follows the last address. */
const ADDRESS =
  /[\s,;|]*(?![\s,;|])((?:"[^"]*"|[^@"])+@[^\s,;|@]+(?: <[^>]*>| \([^)]*\))?|(?<=[,;|]\s*)[^,;|@\s][^,;|@]*)/gy;
const ONE_NUMBER = /^\d{1,3}(?:[, ]\d{3})+$|^\d+,0$/;

/** The members of a cell that is a list by its own looks: in brackets, or of addresses. */
function evidentMembers(cell: string): string[] | undefined {
  if (BRACKETED.test(cell)) {
    return [...cell.slice(1, -1).matchAll(ITEM)].map(
      ([, double, single, bare]) => double?.replace(/\\(["\\])/g, '$1') ?? single ?? bare.trim(),
    );
  }
  const isAddresses = cell.includes('@') && /^[\s,;|]*$/.test(cell.replace(ADDRESS, ''));
  return isAddresses ? [...cell.matchAll(ADDRESS)].map(([, address]) => address) : undefined;
}

const splitBy = (cell: string, separator: string) =>
  cell.split(separator).flatMap((member) => member.trim() || []);

/** The separators that make lists: their members also come alone, as "Oak" and "Ann" do not. */
function findSeparators(table: Table, doubtful: string[], pairs: NodePairs): string[] {
  const dictionary = new IdDictionary(pairs.ids);
  const sides = new Uint8Array(pairs.ids.length);
  for (let event = 0; event < pairs.sources.length; event++) {
    sides[pairs.sources[event]] |= 1;
    sides[pairs.targets[event]] |= 2;
  }
  let cells = doubtful;
  const makesLists = (separator: string) => {
    const found = cells.filter((cell) => cell.includes(separator)).slice(0, 10_000);
    const lists = found.map((cell) => splitBy(cell, separator)).filter(({ length }) => length > 1);
    if (lists.length === 0 || found.every((cell) => ONE_NUMBER.test(cell))) return false;
    const members = lists.flat();
    const known = members.filter((member) => dictionary.indexOf(member) >= 0);
    // A name is found on both sides, and a list as a rule on one.
    const isOnBoth = found.reduce((all, cell) => all | sides[dictionary.indexOf(cell)], 0) === 3;
    const areWords = separator === ' ' && members.some((member) => /\D/.test(member));
    if (isOnBoth || areWords) return known.length === members.length;
    const areKnown = 2 * known.length > members.length;
    if (areKnown || separator === ' ') return areKnown;
    // The parts of a name keep their places and their number.
    const lasts = new Set(lists.map((list) => list.at(-1)));
    const moved = new Set([
      ...known,
      ...lists.map(([first]) => first).filter((id) => lasts.has(id)),
    ]);
    const isMixed = moved.size >= Math.max(2, new Set(members).size / 10);
    if (separator !== ',') return isMixed || lists.some(({ length }) => length !== lists[0].length);
    if (!isMixed) return false;
    throw table.refuse(
      `${quote(found[0])} could be one id or a list of them. Pass --lists , for an event with each member, or --lists none.`,
    );
  };
  return SEPARATORS.filter((separator) => {
    if (!makesLists(separator)) return false;
    cells = cells.filter((cell) => !cell.includes(separator));
    return true;
  });
}

/** Makes an event for each member of a list, if any id is one. `rows` gives each event's row. */
export function expandLists(
  table: Table,
  pairs: NodePairs,
  given?: string,
): { pairs: NodePairs; rows: Int32Array; separators?: string } | undefined {
  const { ids, sources, targets } = pairs;
  const odd = given === 'none' ? [] : ids.filter((id) => given || /[\s,;|[]/.test(id));
  if (odd.length === 0) return undefined;
  const lists = new Map(odd.map((id) => [id, evidentMembers(id)]));
  const doubtful = odd.filter((id) => !lists.get(id));
  const separators = given ? [...given] : findSeparators(table, doubtful, pairs);
  for (const id of doubtful) {
    const separator = separators.find((some) => id.includes(some));
    if (separator) lists.set(id, splitBy(id, separator));
  }
  // By itself, [deleted] is a name.
  const example = odd.find(
    (id) => (lists.get(id)?.length ?? 1) !== 1 || /^\[(?:".*"|'.*')\]$/.test(id),
  );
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
