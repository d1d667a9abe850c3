import { deriveSeed } from '@driftgraph/core';

const ROUNDS = 4;

/**
 * Where `position` goes in a seeded shuffle of 0 to `count` − 1. It needs no table, so threads can
 * shuffle apart, and a run can resume anywhere: a Feistel network, repeated until it lands in range.
 */
function permute(position: number, count: number, seed: number): number {
  const bits = 32 - Math.clz32((count - 1) | 3);
  const lowBits = bits >> 1;
  const lowMask = (1 << lowBits) - 1;
  const highMask = (1 << (bits - lowBits)) - 1;
  let value = position;
  do {
    let high = value >>> lowBits;
    let low = value & lowMask;
    for (let round = 0; round < ROUNDS; round += 2) {
      high ^= deriveSeed(seed + round, low) & highMask;
      low ^= deriveSeed(seed + round + 1, high) & lowMask;
    }
    value = (high << lowBits) | low;
  } while (value >= count);
  return value;
}

const RUN = 4;
const RUNS_PER_BLOCK = 8;
const BLOCK = RUN * RUNS_PER_BLOCK;

/**
 * A shuffle that moves runs of 4 neighbours together and deals them out 8 runs at a time. Where
 * neighbours have one source, 32 samples touch half as many rows, yet any 8 in a row are unrelated.
 * Writes the places of positions `first` + `from` to `first` + `to` − 1 into `places`, from `from`.
 */
export function shuffleInRuns(
  places: Int32Array,
  from: number,
  to: number,
  first: number,
  count: number,
  seed: number,
): void {
  const blocks = (count / BLOCK) | 0;
  // The turn keeps runs, and the last few samples, from being the same in each epoch.
  const turn = (seed >>> 2) % count;
  for (let at = from; at < to; at++) {
    const position = first + at;
    const block = (position / BLOCK) | 0;
    const within = ((position / RUNS_PER_BLOCK) | 0) % RUN;
    let place: number;
    if (block >= blocks) place = position + turn;
    else if (within > 0 && at - RUNS_PER_BLOCK >= from) place = places[at - RUNS_PER_BLOCK] + 1;
    else {
      const run = block * RUNS_PER_BLOCK + (position % RUNS_PER_BLOCK);
      place = permute(run, blocks * RUNS_PER_BLOCK, seed) * RUN + within + turn;
    }
    places[at] = place < count ? place : place - count;
  }
}
