import type { Table } from '../table/table.ts';
import { findNamedTimes } from './named-time.ts';
import * as names from './names.ts';
import { countShared, type Profile, profileColumn } from './profile.ts';
import { askForColumns, type Reading } from './reading.ts';

interface Pair {
  readonly source: number;
  readonly target: number;
  /** What the names say. */
  readonly vote: number;
  /** What the values say: how many ids the two have in common. */
  readonly shared: number;
  readonly ends: Profile[];
}

/** Pairs are sought among this many columns, from the first. */
const MOST_SEARCHED = 100;
/** In so many rows, a node is expected to come twice. */
const MANY_ROWS = 30;
const NOT_ENDS = [names.ROW_NUMBERS, names.WEIGHTS, names.MEASURES, names.LABELS].flat();

const variety = ({ distinct }: Profile) => distinct.size;
const neverRepeats = (column: Profile) => variety(column) === column.cells.length;

/** Numbers can coincide, but text that two columns have in common is the same things. */
const sharesNames = ({ ends, shared }: Pair) =>
  ends.every(({ kind }) => kind === 'text') &&
  shared >= Math.max(2, Math.min(...ends.map(variety)) / 4);

export const hasTwoKinds = (...ends: (string | undefined)[]): boolean =>
  [names.USERS, names.ITEMS].every((kind) => ends.some((end) => names.isNamed(end, kind)));

/** The source and the target, by a vote of names and values. `sure` is false if the two differ. */
function findPairs(header: readonly string[], profiles: Map<number, Profile>) {
  const pairs: Pair[] = [];
  for (const [one, a] of profiles) {
    for (const [other, b] of profiles) {
      if (other <= one) continue;
      const forth = names.votePair(header[one], header[other], header);
      const back = names.votePair(header[other], header[one], header);
      // Edges go from tail to head, and facts from head to tail, so their order decides.
      const isBack = back
        ? back > forth && !/tail/i.test(header[one])
        : !forth && (names.sideOf(header[one]) === 1 || names.sideOf(header[other]) === 0);
      const [source, target] = isBack ? [other, one] : [one, other];
      const areIds = a.kind !== 'fraction' && b.kind !== 'fraction';
      const vote = Math.max(forth, back);
      const shared = vote > 0 || a.kind === b.kind ? countShared(a, b) : 0;
      if (areIds || vote > names.VOTES.pattern)
        pairs.push({ source, target, vote, shared, ends: [a, b] });
    }
  }
  pairs.sort((a, b) => b.vote - a.vote || b.shared - a.shared);
  const sharing = pairs.filter(sharesNames);
  const named = pairs.filter(({ vote }) => vote > 0 && vote === pairs[0].vote);
  if (named.length > 0) {
    const backed = named.filter(sharesNames);
    if (backed.length > 0) return { pairs: backed, sure: true };
    const [{ source, target, ends, shared }] = named;
    if (shared > 0 && ends[0].kind !== 'text') return { pairs: named, sure: true };
    if (hasTwoKinds(header[source], header[target])) return { pairs: named, sure: true };
    // Nodes vary more than what describes them, such as their countries.
    const least = Math.min(...ends.map(variety));
    const rivals = sharing.filter((pair) => Math.max(...pair.ends.map(variety)) >= least);
    return { pairs: [...(shared > 0 ? [] : rivals), ...named], sure: true };
  }
  const isLeft = (column: number) => !NOT_ENDS.includes(names.simplifyName(header[column]));
  const left = pairs.filter(({ source, target }) => isLeft(source) && isLeft(target));
  if (left.length === 1) {
    const [{ source, target, ends, shared }] = left;
    const hasRowId = ends.some((end) => end.cells.length >= MANY_ROWS && neverRepeats(end));
    // A lone "source" after the other column is likelier to be where the row came from.
    return { pairs: left, sure: shared > 0 || !(hasRowId || source > target) };
  }
  const texts = [...profiles.values()].filter((end) => end.kind === 'text' && !neverRepeats(end));
  const widest = Math.max(0, ...texts.map(variety));
  const sure = sharing.some(({ ends }) => ends.some((end) => variety(end) >= widest));
  return { pairs: sharing.length > 0 || left.length > 3 ? sharing : left, sure };
}

/** Reads a header beside the first rows. Undefined if none of its names says anything. */
export async function readByNames(
  table: Table,
  header: readonly string[],
): Promise<Reading | undefined> {
  const { rows } = await table.lookAhead(2000);
  const known = new Map<number, Profile>();
  const profileOf = (column: number) =>
    known.get(column) ?? (known.set(column, profileColumn(rows, column)).get(column) as Profile);
  const searched = header.map((name, at) =>
    at < MOST_SEARCHED || names.isKnownName(name) ? name : '',
  );
  const times = findNamedTimes(searched, profileOf);
  const isFact = table.noun === 'fact';
  const relation = isFact ? names.firstNamed(header, names.RELATIONS, times.flat()) : -1;
  const free = [...searched.keys()].filter(
    (column) =>
      searched[column] !== '' &&
      column !== relation &&
      !times.flat().includes(column) &&
      !/date|clock/.test(profileOf(column).kind) &&
      (profileOf(column).kind !== 'empty' || names.isKnownName(header[column])),
  );
  const { pairs, sure } = findPairs(header, new Map(free.map((at) => [at, profileOf(at)])));
  if (times.length === 0) {
    if (!pairs[0]?.vote && !header.some(names.isKnownName)) return undefined;
    throw askForColumns(table, 'no column is named as a time.');
  }
  if (isFact && relation < 0 && free.length === 3 && !pairs[0]?.vote) {
    return { source: free[0], relation: free[1], target: free[2], time: times[0] };
  }
  const readings = pairs.flatMap(({ source, target, vote }): Reading[] => {
    const taken = [source, target, ...times.flat()];
    const kinds = hasTwoKinds(header[source], header[target]) ? 2 : vote ? 1 : undefined;
    if (!isFact) {
      const weight = names.firstNamed(header, names.WEIGHTS, taken);
      const isWeighted = weight >= 0 && rows.some(({ cells }) => cells[weight]);
      return times.map((time) => ({ source, target, time, kinds, ...(isWeighted && { weight }) }));
    }
    const isRest = (at: number) =>
      !taken.includes(at) && !names.isNamed(header[at], names.ROW_NUMBERS);
    const ends = /tail/i.test(header[source])
      ? { source: target, target: source }
      : { source, target };
    return (relation < 0 ? free.filter(isRest) : [relation]).flatMap((relation) =>
      times.map((time) => ({ ...ends, relation, time })),
    );
  });
  if (sure && readings.length === 1) return readings[0];
  const missing = isFact ? 'a subject, relation or object' : 'a source or a target';
  const reason =
    sure && readings.length > 1
      ? 'the columns can be read in more than one way.'
      : `${missing} column is missing, or not named as one.`;
  throw askForColumns(table, reason, readings);
}
