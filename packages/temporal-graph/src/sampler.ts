import { deriveSeed, Random, sharedArray } from '@driftgraph/core';
import { type AliasTable, drawAlias, negativeTable } from './alias-table.ts';
import { type Batch, FIRST_NEGATIVE, SOURCE, TARGET } from './batch.ts';
import { firstAtOrAfter } from './bisect.ts';
import { buildHistoryIndex } from './history-index.ts';
import { shuffleInRuns } from './permutation.ts';
import type { TemporalGraph } from './temporal-graph.ts';

export interface SamplerOptions {
  readonly order: 'time' | 'shuffled';
  /** How many samples in a row have the same negatives. */
  readonly negativeSharing: number;
  /** `uniform` draws evenly from the samples' targets. Default `degree`: by degree^0.75. */
  readonly negativeDraw?: 'degree' | 'uniform';
  /** One for each event, in place of the graph's own. */
  readonly weights?: Float32Array;
  /** The events to sample, in rising order. Default: all. Histories hold all events either way. */
  readonly events?: Int32Array;
}

// What a sample needs lies together, so that a shuffled one costs one cache miss and not six.
const RECORD_SOURCE = 0;
const RECORD_TARGET = 1;
const RECORD_EVENT = 2;
const RECORD_HISTORY_END = 3;
const RECORD = 4;

/** All that `fillBatch` needs, as plain data in memory that threads share. */
export interface Sampler {
  /** Samples in an epoch: one for each directed event, two for each undirected one. */
  readonly count: number;
  readonly shuffled: boolean;
  readonly negativeSharing: number;
  readonly span: number;
  readonly records: Int32Array;
  readonly times: Float64Array;
  readonly weights?: Float32Array;
  readonly offsets: Int32Array;
  readonly neighbours: Int32Array;
  readonly neighbourTimes: Float64Array;
  readonly negatives: AliasTable;
}

function withMeanOne(weights: Float32Array): Float32Array {
  const mean = weights.reduce((sum, weight) => sum + weight, 0) / weights.length;
  const scaled = sharedArray(Float32Array, weights.length);
  for (let i = 0; i < weights.length; i++) scaled[i] = mean > 0 ? weights[i] / mean : 0;
  return scaled;
}

export function createSampler(graph: TemporalGraph, options: SamplerOptions): Sampler {
  const { sources, targets, times, directed } = graph;
  const { offsets, neighbours, events } = buildHistoryIndex(graph);
  const neighbourTimes = sharedArray(Float64Array, events.length);
  for (let entry = 0; entry < events.length; entry++) neighbourTimes[entry] = times[events[entry]];

  const eventCount = options.events?.length ?? graph.eventCount;
  const count = eventCount * (directed ? 1 : 2);
  const records = sharedArray(Int32Array, count * RECORD);
  const historyEnds = offsets.slice();
  const shuffled = options.order === 'shuffled';
  // Shuffled samples are stored source by source, and the others in time order.
  const nextOfSource = offsets.slice();
  const bySource = shuffled && !options.events;
  let next = 0;
  const record = (source: number, target: number, event: number) => {
    const at = RECORD * (bySource ? nextOfSource[source]++ : next++);
    while (neighbourTimes[historyEnds[source]] < times[event]) historyEnds[source]++;
    records[at + RECORD_SOURCE] = source;
    records[at + RECORD_TARGET] = target;
    records[at + RECORD_EVENT] = event;
    records[at + RECORD_HISTORY_END] = historyEnds[source];
  };
  for (let i = 0; i < eventCount; i++) {
    const event = options.events?.[i] ?? i;
    record(sources[event], targets[event], event);
    if (!directed) record(targets[event], sources[event], event);
  }

  const weights = options.weights ?? graph.weights;
  return {
    count,
    shuffled,
    negativeSharing: options.negativeSharing,
    span: graph.span,
    records,
    times,
    weights: weights && withMeanOne(weights),
    offsets,
    neighbours,
    neighbourTimes,
    negatives: negativeTable(
      options.negativeDraw === 'uniform' ? graph.destinations() : graph.degrees(),
    ),
  };
}

const random = new Random();
const ORDER_STREAM = -1;
const TIES_STREAM = -2;

/** `end` is the entry just past the source's last earlier event. */
function fillHistory(sampler: Sampler, batch: Batch, sample: number, end: number, seed: number) {
  const { neighbours, neighbourTimes, span } = sampler;
  const { nodes, historyLength, historyAges } = batch;
  const source = nodes[sample * batch.stride + SOURCE];
  const first = sampler.offsets[source];
  const count = Math.min(end - first, historyLength);
  const oldest = end - count;

  // Where the history would stop within a run of equal times, ids must not decide who gets in.
  let tiedFrom = oldest;
  let tiedEnd = oldest;
  let turn = 0;
  if (count > 0 && oldest > first && neighbourTimes[oldest - 1] === neighbourTimes[oldest]) {
    tiedFrom = firstAtOrAfter(neighbourTimes, neighbourTimes[oldest], first, oldest);
    while (tiedEnd < end && neighbourTimes[tiedEnd] === neighbourTimes[oldest]) tiedEnd++;
    turn = seed >>> 2;
  }

  const history = sample * batch.stride + FIRST_NEGATIVE + batch.negativeCount;
  for (let i = 0; i < historyLength; i++) {
    let entry = end - 1 - i;
    if (i < count && entry < tiedEnd) entry = tiedFrom + ((entry + turn) % (tiedEnd - tiedFrom));
    nodes[history + i] = i < count ? neighbours[entry] : source;
    historyAges[sample * historyLength + i] =
      i < count ? (batch.times[sample] - neighbourTimes[entry]) / span : 0;
  }
  batch.historyCounts[sample] = count;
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
  const { records, count, negativeSharing } = sampler;
  const { nodes, stride, negativeCount, events, historyCounts } = batch;
  const orderSeed = deriveSeed(epochSeed, ORDER_STREAM);
  const tiesSeed = deriveSeed(epochSeed, TIES_STREAM);
  // Short passes let the cache misses of different samples overlap.
  for (let sample = from; sample < to; sample++) {
    events[sample] = sampler.shuffled
      ? shuffleInRuns(position + sample, count, orderSeed)
      : position + sample;
  }
  for (let sample = from; sample < to; sample++) {
    const at = events[sample] * RECORD;
    const event = records[at + RECORD_EVENT];
    nodes[sample * stride + SOURCE] = records[at + RECORD_SOURCE];
    nodes[sample * stride + TARGET] = records[at + RECORD_TARGET];
    historyCounts[sample] = records[at + RECORD_HISTORY_END];
    events[sample] = event;
    batch.times[sample] = sampler.times[event];
    batch.weights[sample] = sampler.weights ? sampler.weights[event] : 1;
  }
  for (let sample = from; sample < to; sample++) {
    const tieSeed = deriveSeed(tiesSeed, position + sample);
    fillHistory(sampler, batch, sample, historyCounts[sample], tieSeed);
  }
  for (let sample = from; sample < to; sample++) {
    const first = sample * stride + FIRST_NEGATIVE;
    if (sample > from && (position + sample) % negativeSharing > 0) {
      for (let at = first; at < first + negativeCount; at++) nodes[at] = nodes[at - stride];
      continue;
    }
    random.reseed(deriveSeed(epochSeed, Math.floor((position + sample) / negativeSharing)));
    for (let at = first; at < first + negativeCount; at++) {
      nodes[at] = drawAlias(sampler.negatives, random.next());
    }
  }
}
