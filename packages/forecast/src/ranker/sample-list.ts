import type { Random } from '@driftgraph/core';
import { type Describer, UNSEEN } from '../features/describer.ts';
import type { Lists } from './lists.ts';

/** How a list stands for all candidates: the likeliest in full, and samples of the others. */
export interface Sampling {
  /** The length of the shortlist, and how many of its first are all taken. */
  readonly shortlist: number;
  readonly head: number;
  /** How many are drawn from the rest of the shortlist, and from outside it. */
  readonly near: number;
  readonly far: number;
}

/**
 * Adds the describer's open query to `lists`, with candidates that are weighted to stand for all.
 * An answer takes the place of a draw from its own stratum, which keeps the softmax unbiased.
 * Returns the candidates that stand for themselves, which come first.
 */
export function sampleList(
  describer: Describer,
  lists: Lists,
  sampling: Sampling,
  random: Random,
  givenAnswers: readonly number[] = [],
): number[] {
  const { seen, unseen } = describer;
  // Drawing from outside a shortlist needs enough candidates there.
  const length = seen.length <= 2 * sampling.shortlist ? seen.length : sampling.shortlist;
  const shortlist = describer.shortlist(length);
  // A shortlist is longer than asked for by the answers of the last step, which are all taken.
  const headLength =
    sampling.near > 0 ? sampling.head + shortlist.length - length : shortlist.length;
  const [head, near] = [shortlist.slice(0, headLength), shortlist.slice(headLength)];
  const answers = new Set<number>();
  let newcomers = 0;
  for (const answer of givenAnswers) {
    if (describer.recognise(answer) === UNSEEN) newcomers++;
    else answers.add(answer);
  }

  describer.addQuery(lists);
  for (const candidate of head)
    describer.addCandidate(lists, candidate, 1, +answers.delete(candidate));
  if (unseen > 0) describer.addCandidate(lists, UNSEEN, unseen, newcomers);
  const addStratum = (size: number, draws: number, found: number[], draw: () => number) => {
    const count = Math.max(Math.min(draws, size), found.length);
    const weight = Math.max(size / count, 1);
    for (let at = 0; at < count; at++) {
      describer.addCandidate(lists, found[at] ?? draw(), weight, at < found.length ? 1 : 0);
    }
  };
  const others = near.filter((candidate) => !answers.has(candidate));
  const nearAnswers = near.filter((candidate) => answers.delete(candidate));
  addStratum(near.length, sampling.near, nearAnswers, () => {
    const at = random.below(others.length);
    const drawn = others[at];
    others[at] = others[others.length - 1];
    others.pop();
    return drawn;
  });
  addStratum(seen.length - shortlist.length, sampling.far, [...answers], () => {
    for (;;) {
      const candidate = seen[random.below(seen.length)];
      if (!shortlist.includes(candidate)) return candidate;
    }
  });
  return head;
}
