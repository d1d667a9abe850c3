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

/** Every two columns, from the pair with the most votes. */
function rankPairs(header: readonly string[], profiles: Map<number, Profile>): Pair[] {
  const columns = [...profiles].filter(
    ([at, { kind }]) => kind !== 'fraction' || names.isKnownName(header[at]),
  );
  const pairs = columns.flatMap(([one, a], index) =>
    columns.slice(index + 1).map(([other, b]) => {
      const forth = names.votePair(header[one], header[other], header);
      const back = names.votePair(header[other], header[one], header);
      const hint = names.sideOf(header[one]) === 1 || names.sideOf(header[other]) === 0;
      const [source, target] = back > forth || (!forth && hint) ? [other, one] : [one, other];
      return {
        source,
        target,
        vote: Math.max(forth, back),
        shared: countShared(a, b),
        ends: [a, b],
      };
    }),
  );
  return pairs.sort((a, b) => b.vote - a.vote || b.shared - a.shared);
}

/** The pairs that names and values leave standing. `sure` is false if neither speaks clearly. */
function findPairs(header: readonly string[], profiles: Map<number, Profile>) {
  const pairs = rankPairs(header, profiles);
  const sharing = pairs.filter(sharesNames);
  const texts = [...profiles.values()].filter(({ kind }) => kind === 'text');
  const isLeft = (column: number) => !NOT_ENDS.includes(names.simplifyName(header[column]));
  const named = pairs.filter(({ vote }) => vote > 0 && vote === pairs[0].vote);
  const left = named.length > 0 ? named : pairs.filter((p) => isLeft(p.source) && isLeft(p.target));
  if (named.some(sharesNames)) return { pairs: named.filter(sharesNames), sure: true };
  if (named.length === 0 && left.length !== 1) {
    // Nodes vary more than what describes them, and a row's own id never repeats.
    const widest = Math.max(0, ...texts.filter((text) => !neverRepeats(text)).map(variety));
    const sure = sharing.some(({ ends }) => ends.some((end) => variety(end) >= widest));
    return { pairs: sharing.length > 0 || left.length > 3 ? sharing : left, sure };
  }
  const [{ source, target, ends, shared, vote }] = left;
  // Beside columns of names, numbers such as elo1 and elo2 may only describe the ends.
  const isAside = vote === names.VOTES.pattern && ends[0].kind !== 'text' && texts.length > 1;
  if (hasTwoKinds(header[source], header[target]) || (shared > 0 && !isAside)) {
    return { pairs: left, sure: true };
  }
  const rivals = sharing.filter(
    (pair) =>
      !header[pair.source].startsWith(header[source]) &&
      (isAside || Math.max(...pair.ends.map(variety)) >= Math.min(...ends.map(variety))),
  );
  const hasRowId = !vote && ends.some((end) => end.cells.length >= MANY_ROWS && neverRepeats(end));
  // Without its partner, a "source" after the other column is where the row came from.
  const isCited = vote <= names.VOTES.loose && vote !== names.VOTES.pattern && source > target;
  return { pairs: [...rivals, ...left], sure: !(isAside || hasRowId || isCited) };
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
      // Edges go from tail to head, and facts from head to tail, so the columns' order decides.
      const isArc = /tail/i.test(header[target]) && names.firstNamed(header, names.RELATIONS) < 0;
      const ends =
        isArc && target < source ? { source: target, target: source } : { source, target };
      return times.map((time) => ({
        ...ends,
        time,
        kinds,
        weight: isWeighted ? weight : undefined,
      }));
    }
    const isRest = (at: number) =>
      !taken.includes(at) && !names.isNamed(header[at], names.ROW_NUMBERS);
    return (relation < 0 ? free.filter(isRest) : [relation]).flatMap((relation) =>
      times.map((time) => ({ source, relation, target, time })),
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
