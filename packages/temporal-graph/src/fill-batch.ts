// A batch is filled in short passes, so that the cache misses of different samples overlap.
import { deriveSeed, Random } from '@driftgraph/core';
import { drawAlias } from './alias-table.ts';
import { type Batch, FIRST_NEGATIVE, SOURCE, TARGET } from './batch.ts';
import { firstTied, nodeNear, nodeOf, timeOf } from './history-lookup.ts';
import { shuffleInRuns } from './permutation.ts';
import type { Sampler } from './sampler.ts';

const random = new Random();
const ORDER_STREAM = -1;
const TIES_STREAM = -2;

/** Samples `from` to `to` − 1 of the batch that starts at `position` of the epoch. */
interface Stretch {
  readonly position: number;
  readonly epochSeed: number;
  readonly from: number;
  readonly to: number;
}

/** Writes each sample's entry of the history index. */
function chooseEntries(sampler: Sampler, chosen: Int32Array, stretch: Stretch): void {
  const { position, epochSeed, from, to } = stretch;
  const { entries, count, shuffled } = sampler;
  if (shuffled)
    shuffleInRuns(chosen, from, to, position, count, deriveSeed(epochSeed, ORDER_STREAM));
  else for (let sample = from; sample < to; sample++) chosen[sample] = position + sample;
  if (!entries) return;
  for (let sample = from; sample < to; sample++) chosen[sample] = entries[chosen[sample]];
}

function fillEvents(
  sampler: Sampler,
  batch: Batch,
  entries: Int32Array,
  { from, to }: Stretch,
): void {
  const { history, weights, weightScale } = sampler;
  const { nodes, stride, events, times } = batch;
  for (let sample = from; sample < to; sample++) {
    const entry = entries[sample];
    events[sample] = history.events[entry];
    nodes[sample * stride + SOURCE] = nodeNear(history, entry);
    nodes[sample * stride + TARGET] = history.neighbours[entry];
  }
  for (let sample = from; sample < to; sample++) times[sample] = timeOf(history, entries[sample]);
  for (let sample = from; sample < to; sample++) {
    batch.weights[sample] = weights ? weightScale * weights[events[sample]] : 1;
  }
  for (let sample = from; sample < to; sample++) {
    const at = sample * stride + SOURCE;
    nodes[at] = nodeOf(history, entries[sample], nodes[at]);
  }
}

/** Leaves entries of the index in place of the history's nodes. `entries` may be `historyCounts`. */
function chooseHistories(
  { history }: Sampler,
  batch: Batch,
  entries: Int32Array,
  stretch: Stretch,
): void {
  const { position, epochSeed, from, to } = stretch;
  const { nodes, stride, historyLength, historyCounts } = batch;
  const { offsets, ties } = history;
  const tiesSeed = deriveSeed(epochSeed, TIES_STREAM);
  for (let sample = from; sample < to; sample++) {
    entries[sample] = firstTied(history, nodes[sample * stride + SOURCE], entries[sample]);
  }
  for (let sample = from; sample < to; sample++) {
    const source = nodes[sample * stride + SOURCE];
    const end = entries[sample];
    const count = Math.min(end - offsets[source], historyLength);
    const latest = (sample + 1) * stride - historyLength;
    // The rest is filled with an entry of the sample's own time, so its age is 0.
    for (let i = 0; i < historyLength; i++) nodes[latest + i] = end - Number(i < count) * (1 + i);
    historyCounts[sample] = count;
    const oldest = end - count;
    if (count === 0 || ties[oldest] === 0) continue;

    // Where the history would stop within a run of equal times, ids must not decide who gets in.
    const tiedFrom = firstTied(history, source, oldest);
    let tiedEnd = oldest + 1;
    while (tiedEnd < end && ties[tiedEnd] > 0) tiedEnd++;
    const turn = deriveSeed(tiesSeed, position + sample) >>> 2;
    let entry = tiedFrom + ((oldest + turn) % (tiedEnd - tiedFrom));
    for (let i = count - 1; i >= end - tiedEnd; i--) {
      nodes[latest + i] = entry++;
      if (entry === tiedEnd) entry = tiedFrom;
    }
  }
}

function fillHistories({ history, span }: Sampler, batch: Batch, { from, to }: Stretch): void {
  const { nodes, stride, times, historyLength, historyCounts, historyAges } = batch;
  const { neighbours } = history;
  for (let sample = from; sample < to; sample++) {
    const latest = (sample + 1) * stride - historyLength;
    const time = times[sample];
    for (let i = 0; i < historyLength; i++) {
      const entry = nodes[latest + i];
      historyAges[sample * historyLength + i] = (time - timeOf(history, entry)) / span;
      nodes[latest + i] = neighbours[entry];
    }
  }
  for (let sample = from; sample < to; sample++) {
    const end = (sample + 1) * stride;
    for (let at = end - historyLength + historyCounts[sample]; at < end; at++)
      nodes[at] = nodes[sample * stride + SOURCE];
  }
}

function fillNegatives(
  { negatives, negativeSharing }: Sampler,
  batch: Batch,
  stretch: Stretch,
): void {
  const { position, epochSeed, from, to } = stretch;
  const { nodes, stride, negativeCount } = batch;
  let group = Math.floor((position + from) / negativeSharing);
  for (let sample = from; sample < to; group++) {
    const first = sample * stride + FIRST_NEGATIVE;
    random.reseed(deriveSeed(epochSeed, group));
    for (let i = 0; i < negativeCount; i++) nodes[first + i] = drawAlias(negatives, random.next());
    const end = Math.min((group + 1) * negativeSharing - position, to);
    for (sample++; sample < end; sample++) {
      const copy = sample * stride + FIRST_NEGATIVE;
      for (let i = 0; i < negativeCount; i++) nodes[copy + i] = nodes[first + i];
    }
  }
}

/**
 * Writes samples `from` to `to` − 1 of the batch that starts at `position` of the epoch. A sample
 * depends only on its position and `epochSeed`, so threads can fill one batch together.
 */
export function fillBatch(
  sampler: Sampler,
  batch: Batch,
  position: number,
  epochSeed: number,
  from: number,
  to: number,
): void {
  const stretch = { position, epochSeed, from, to };
  // This column is free until the histories are chosen.
  const entries = batch.historyCounts;
  chooseEntries(sampler, entries, stretch);
  fillEvents(sampler, batch, entries, stretch);
  chooseHistories(sampler, batch, entries, stretch);
  fillHistories(sampler, batch, stretch);
  fillNegatives(sampler, batch, stretch);
}
