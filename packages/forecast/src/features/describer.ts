import { SCALES } from '../history/forgetting.ts';
import type { History } from '../history/history.ts';
import type { Tally } from '../history/tally.ts';
import type { Lists, Rows, Shape } from '../ranker/lists.ts';

/** Stands for any entity that has had no event yet. */
export const UNSEEN = -1;

/** Finds and describes the candidates of one query at a time, from a history as it stands. */
export interface Describer {
  readonly shape: Shape;
  /** `given` is the directed relation where objects are sought, and otherwise the object. */
  open(subject: number, given: number, time: number): void;
  /** All candidates that have been seen, and how many more `UNSEEN` stands for. */
  readonly seen: readonly number[];
  readonly unseen: number;
  /** The candidate itself, or `UNSEEN`. */
  recognise(candidate: number): number;
  /** About `count` likely candidates, best first, found without looking at all of them. */
  shortlist(count: number): number[];
  /** In proportion to the counting baseline's chances, for every candidate. The values last until the next call. */
  chanceOfAll(): Float32Array;
  addQuery(lists: Lists): void;
  addCandidate(lists: Lists, candidate: number, weight?: number, answers?: number): void;
}

export const TALLY_FEATURES: number = SCALES + 5;
/** A smaller count or share is hardly told from none. */
const PER_COUNT = 32;
export const PER_SHARE = 1000;

/** Writes `TALLY_FEATURES`: how often and how lately a thing happened. It leaves the `counts`. */
export function describeTally(
  row: Rows,
  { step, times, survey }: History,
  time: number,
  tally: Tally,
  thing: number,
  counts: Float64Array,
): void {
  const total = tally.total(thing);
  tally.read(total === 0 ? -1 : thing, step, counts);
  if (total === 0) {
    row.skip(TALLY_FEATURES);
    return;
  }
  const last = tally.last(thing);
  for (let k = 0; k < SCALES; k++) row.magnitude(PER_COUNT * counts[k]);
  row.magnitude(total);
  row.recency(2 * (step - last - 1));
  row.recency((4 * (time - times[last])) / survey.gap);
  row.magnitude(step - tally.first(thing));
  row.magnitude(last - tally.previous(thing));
}

/** Writes `part` as a share of `whole`. */
export function describeShare(row: Rows, part: number, whole: number): void {
  row.magnitude(part > 0 ? (PER_SHARE * part) / Math.max(whole, part) : 0);
}

/** Adds the words in an entity's name, as the tokens from `firstToken` on. */
export function describeName(
  row: Rows,
  { words }: History,
  entity: number,
  firstToken: number,
): void {
  const from = words.offsets[entity];
  const to = words.offsets[entity + 1];
  for (let at = from; at < to; at++)
    row.token(firstToken + words.words[at], 1 / Math.sqrt(to - from));
}

export const AGE_BANDS = 3;
/** Tokens tell the relations of a pair apart by the age of their last event. */
export const ageBand = (age: number): number => (age <= 2 ? 0 : age <= 14 ? 1 : 2);
