import { deriveSeed } from '@driftgraph/core';

const ROUNDS = 4;

/**
 * Where `position` goes in a seeded shuffle of 0 to `count` − 1. It needs no table, so threads can
 * shuffle apart, and a run can resume anywhere: a Feistel network, repeated until it lands in range.
 */
export function permute(position: number, count: number, seed: number): number {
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
