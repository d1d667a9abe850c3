import { atOnce, inSpans, type Work } from '@driftgraph/core/internal';
import { IdDictionary } from '@driftgraph/temporal-graph';
import { isRating, profileColumn } from '../columns/profile.ts';
import { columnsOf, type Reading } from '../columns/reading.ts';
import type { Table } from '../table/table.ts';
import { rangeOf } from '../values/time-units.ts';
import type { NodePairs } from './node-columns.ts';

/** A count that is this many times another is not so by chance. */
const CLEARLY = 5;
const SAMPLE_EVENTS = 50_000;

/** How often each id is a source and a target, and how many events have the same id as both. */
function* countEnds({ ids, sources, targets }: NodePairs) {
  const [sent, received] = [0, 1].map(() => new Int32Array(ids.length));
  let loops = 0;
  yield* inSpans(sources.length, (first, end) => {
    for (let event = first; event < end; event++) {
      sent[sources[event]]++;
      received[targets[event]]++;
      if (sources[event] === targets[event]) loops++;
    }
  });
  let products = 0;
  for (let node = 0; node < ids.length; node++) products += sent[node] * received[node];
  return { sent, received, loops, loopsByChance: products / sources.length };
}

/** Whether any id is both a source and a target. */
export const sidesOverlap = (pairs: NodePairs): boolean =>
  atOnce(countEnds(pairs)).loopsByChance > 0;

/** Marks out of five or ten, each for another pair. */
function holdsRatings(
  table: Table,
  reading: Reading,
  { ids, sources, targets }: NodePairs,
): boolean {
  const taken = columnsOf({ ...reading, weight: undefined });
  const hasMarks = [2, 3].some((column) => {
    const marks = profileColumn(table.sample, column);
    return !taken.includes(column) && isRating(marks) && marks.distinct.size > 2;
  });
  if (!hasMarks) return false;
  const some = sources.subarray(0, SAMPLE_EVENTS);
  const pairs = new Set(Array.from(some, (source, event) => source * ids.length + targets[event]));
  return pairs.size > 0.95 * some.length;
}

/**
 * Whether numbers mean one thing as sources and another as targets, where no names say. If they do,
 * user 2 meets film 2 as often as chance has it; a node meets itself far less often, or far more.
 */
export function* hasTwoSides(table: Table, reading: Reading, pairs: NodePairs): Work<boolean> {
  const { ids, sources } = pairs;
  if (reading.kinds) return reading.kinds === 2 && (yield* countEnds(pairs)).loopsByChance > 0;
  if (!ids.every((id) => /^\d+$/.test(id))) return false;
  const { sent, received, loops, loopsByChance: chance } = yield* countEnds(pairs);
  if (chance === 0 || chance > CLEARLY * (loops + 1) || loops > CLEARLY * (chance + 1))
    return false;
  const [users, items] = [sent, received].map((counts) => {
    const numbers = ids.filter((_, node) => counts[node] > 0).map(Number);
    const [least, most] = rangeOf(numbers);
    return least <= 1 && numbers.length > 0.9 * most ? numbers.length : NaN;
  });
  // Each side is numbered from 0 or 1 with few gaps, and one stops well before the other.
  const numberedApart = Math.abs(users - items) > 2 + Math.max(users, items) / 10;
  const rated = sources.length > CLEARLY && holdsRatings(table, reading, pairs);
  if (rated && numberedApart && loops > 0) return true;
  if (!rated && !(numberedApart && sources.length > 2 * ids.length)) return false;
  const example = ids.find((_, node) => sent[node] > 0 && received[node] > 0);
  throw table.refuse(
    `the source ${example} and the target ${example} could be one node, or two, such as a user and a film. Pass --two-sided to keep them apart, or --no-two-sided.`,
  );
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
