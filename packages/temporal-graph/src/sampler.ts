import { sharedArray } from '@driftgraph/core';
import { atOnce, inSpans, type Work } from '@driftgraph/core/internal';
import { type AliasTable, tableOfNegatives } from './alias-table.ts';
import { indexHistory } from './history-index.ts';
import { buildLookup, type HistoryLookup } from './history-lookup.ts';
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

/** All that `fillBatch` needs, as plain data in memory that threads share. */
export interface Sampler {
  /** Samples in an epoch: one for each directed event, two for each undirected one. */
  readonly count: number;
  readonly shuffled: boolean;
  readonly negativeSharing: number;
  readonly span: number;
  readonly history: HistoryLookup;
  /** A sample is an entry of the history. These are the epoch's, unless it has all in their order. */
  readonly entries?: Int32Array;
  readonly weights?: Float32Array;
  /** Gives the weights a mean of 1. */
  readonly weightScale: number;
  readonly negatives: AliasTable;
}

/** The entries of the chosen events, in time order. */
function* entriesByTime(graph: TemporalGraph, chosen?: Int32Array): Work<Int32Array> {
  const { sources, targets, directed, eventCount } = graph;
  const entries = sharedArray(Int32Array, (chosen?.length ?? eventCount) * (directed ? 1 : 2));
  const next = (yield* indexHistory(graph)).offsets.slice();
  let [taken, sample] = [0, 0];
  yield* inSpans(eventCount, (from, to) => {
    for (let event = from; event < to; event++) {
      const atSource = next[sources[event]]++;
      const atTarget = directed ? 0 : next[targets[event]]++;
      for (; (chosen ? chosen[taken] : taken) === event; taken++) {
        entries[sample++] = atSource;
        if (!directed) entries[sample++] = atTarget;
      }
    }
  });
  return entries;
}

/** The entries of the chosen events, source by source. */
function* entriesBySource(graph: TemporalGraph, chosen: Int32Array): Work<Int32Array> {
  const { events } = yield* indexHistory(graph);
  const entries = sharedArray(Int32Array, chosen.length * (graph.directed ? 1 : 2));
  const isChosen = new Uint8Array(graph.eventCount);
  yield* inSpans(chosen.length, (from, to) => {
    for (let i = from; i < to; i++) isChosen[chosen[i]] = 1;
  });
  let count = 0;
  yield* inSpans(events.length, (from, to) => {
    let sample = count;
    // Each is written and then kept or not: without a branch, the cache misses overlap.
    for (let entry = from; entry < to && sample < entries.length; entry++) {
      entries[sample] = entry;
      sample += isChosen[events[entry]];
    }
    count = sample;
  });
  return entries.subarray(0, count);
}

function* meanOf(weights: Float32Array): Work<number> {
  let total = 0;
  yield* inSpans(weights.length, (from, to) => {
    let sum = 0;
    for (let event = from; event < to; event++) sum += weights[event];
    total += sum;
  });
  return total / weights.length;
}

function inSharedMemory(weights: Float32Array): Float32Array {
  if (weights.buffer instanceof SharedArrayBuffer) return weights;
  const copy = sharedArray(Float32Array, weights.length);
  copy.set(weights);
  return copy;
}

/** What negatives are drawn by: each node's event ends, or 1 if it is some sample's target. */
function* popularity(graph: TemporalGraph, uniform: boolean): Work<Int32Array> {
  const { offsets, neighbours } = yield* indexHistory(graph);
  const counts = offsets.subarray(1).map((end, node) => end - offsets[node]);
  if (graph.directed) {
    if (uniform) counts.fill(0);
    yield* inSpans(neighbours.length, (from, to) => {
      for (let entry = from; entry < to; entry++) counts[neighbours[entry]]++;
    });
  }
  yield;
  return uniform ? counts.map(Math.sign) : counts;
}

/** `createSampler`, with pauses. */
export function* prepareSampler(graph: TemporalGraph, options: SamplerOptions): Work<Sampler> {
  const { order, negativeSharing, negativeDraw, events, weights = graph.weights } = options;
  const shuffled = order === 'shuffled';
  const history = yield* buildLookup(graph);
  const entries = shuffled
    ? events && (yield* entriesBySource(graph, events))
    : yield* entriesByTime(graph, events);
  const meanWeight = weights ? yield* meanOf(weights) : 1;
  const negatives = yield* tableOfNegatives(yield* popularity(graph, negativeDraw === 'uniform'));
  return {
    count: (entries ?? history.events).length,
    shuffled,
    negativeSharing,
    span: graph.span,
    history,
    entries,
    weights: weights && inSharedMemory(weights),
    weightScale: meanWeight > 0 ? 1 / meanWeight : 0,
    negatives,
  };
}

export function createSampler(graph: TemporalGraph, options: SamplerOptions): Sampler {
  return atOnce(prepareSampler(graph, options));
}
