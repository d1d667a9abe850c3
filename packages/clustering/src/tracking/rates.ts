// The block model through time. In each step a node meets a member of its own community, or, with
// the chance `mixing`, anyone; in both cases in proportion to their activity.

import { sumOf } from '../blocks/network.ts';
import type { Partition } from '../blocks/partition.ts';
import type { Cells } from './cells.ts';

/** This much imagined weight pulls the rates of a step towards those of all steps. */
const PRIOR_WEIGHT = 20;
/** At 0 one tie would be proof, and at 1 none would count. */
const LEAST_MIXING = 0.01;
const MOST_MIXING = 0.9;

export interface Rates {
  readonly count: number;
  /** For each step: the sum of the degrees, the weight between communities, and what chance would put there. */
  readonly ends: Float64Array;
  readonly between: Float64Array;
  readonly chanceBetween: Float64Array;
  /** Steps × communities: the share of the degrees, its log, and the log of how much likelier a tie is inside. */
  readonly shares: Float32Array;
  readonly logShares: Float32Array;
  readonly rewards: Float32Array;
  /** The log of the number of nodes that are ever in each community. */
  readonly logSizes: Float64Array;
  readonly nodeTotal: number;
}

export function estimateRates(
  { stepCount, steps, nodes, ties }: Cells,
  { labels, count }: Partition,
): Rates {
  const { offsets, neighbours, weights, degrees } = ties;
  const [ends, between, chanceBetween] = [0, 1, 2].map(() => new Float64Array(stepCount));
  const [volumes, sizes] = [new Float64Array(count), new Float64Array(count)];
  const shares = new Float32Array(stepCount * count);
  for (let cell = 0; cell < labels.length; cell++) {
    const label = labels[cell];
    let crossing = 0;
    for (let entry = offsets[cell], end = offsets[cell + 1]; entry < end; entry++) {
      crossing += weights[entry] * +(labels[neighbours[entry]] !== label);
    }
    between[steps[cell]] += crossing / 2;
    ends[steps[cell]] += degrees[cell];
    shares[steps[cell] * count + label] += degrees[cell];
    volumes[label] += degrees[cell];
    if (nodes[cell - 1] !== nodes[cell] || labels[cell - 1] !== label) sizes[label]++;
  }
  const total = sumOf(ends) + 1;
  for (let step = 0; step < stepCount; step++) {
    let squares = 0;
    for (let label = 0, i = step * count; label < count; label++, i++) {
      squares += shares[i] * shares[i];
      shares[i] =
        (shares[i] + (PRIOR_WEIGHT * volumes[label] + 1) / total) / (ends[step] + PRIOR_WEIGHT);
    }
    chanceBetween[step] = Math.max(ends[step] - squares / ends[step] || 0, 0) / 2;
  }
  const overall = (sumOf(between) + 0.5) / (sumOf(chanceBetween) + 1);
  const rewards = new Float32Array(shares.length);
  for (let step = 0; step < stepCount; step++) {
    const measured =
      (between[step] + PRIOR_WEIGHT * overall) / (chanceBetween[step] + PRIOR_WEIGHT);
    const odds = 1 / Math.min(Math.max(measured, LEAST_MIXING), MOST_MIXING) - 1;
    for (let i = step * count; i < (step + 1) * count; i++)
      rewards[i] = Math.log(1 + odds / shares[i]);
  }
  return {
    count,
    nodeTotal: sumOf(sizes),
    ends,
    between,
    chanceBetween,
    shares,
    logShares: shares.map(Math.log),
    rewards,
    logSizes: sizes.map(Math.log),
  };
}
