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
 */
export function shuffleInRuns(position: number, count: number, seed: number): number {
  const blocks = Math.floor(count / BLOCK);
  const block = Math.floor(position / BLOCK);
  let place = position;
  if (block < blocks) {
    const run = block * RUNS_PER_BLOCK + (position % RUNS_PER_BLOCK);
    const within = Math.floor(position / RUNS_PER_BLOCK) % RUN;
    place = permute(run, blocks * RUNS_PER_BLOCK, seed) * RUN + within;
  }
  // The turn keeps runs, and the last few samples, from being the same in each epoch.
  return (place + (seed >>> 2)) % count;
}
