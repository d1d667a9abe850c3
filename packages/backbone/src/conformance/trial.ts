import { createMatrix, type Matrix, normaliseRows, Random, selectRows } from '@driftgraph/core';
import {
  type Batch,
  createBatch,
  createSampler,
  fillBatch,
  graphFromColumns,
  type TemporalGraph,
} from '@driftgraph/temporal-graph';
import type { Backbone, Encoder, Pairs } from '../backbone.ts';
import type { ExtraLoss } from '../extra-loss.ts';
import { scorePairs } from '../links/score-links.ts';
import { resolveSettings } from '../settings.ts';

export type Event = readonly [source: number, target: number, time: number];

/** The last node has no events. */
export const NODES = 13;
/** Not a multiple of four, so that SIMD code meets a remainder. */
export const WIDTH = 6;
export const EVENTS_PER_BATCH = 6;

/** Four events at each time, so that ties straddle batches. */
export function someEvents(count: number, firstTime = 0): Event[] {
  const random = new Random(firstTime);
  return Array.from({ length: count }, (_, event) => {
    const source = random.below(NODES - 1);
    return [source, (source + 1 + random.below(NODES - 2)) % (NODES - 1), firstTime + (event >> 2)];
  });
}

export function graphOf(events: readonly Event[], nodes: number = NODES): TemporalGraph {
  const [sources, targets, times] = [0, 1, 2].map((column) => events.map((row) => row[column]));
  const ids = Array.from({ length: nodes }, (_, node) => String(node));
  return graphFromColumns({ ids, sources, targets, times }, nodes);
}

/** The samples of `count` events from `first` on, as the training loop would draw them. */
export function batchOf(
  graph: TemporalGraph,
  first: number,
  count: number = EVENTS_PER_BATCH,
): Batch {
  const batch = createBatch(2 * count, 2, 2);
  batch.size = 2 * count;
  const sampler = createSampler(graph, { order: 'time', negativeSharing: 1 });
  fillBatch(sampler, batch, 2 * first, 0, 0, batch.size);
  return batch;
}

/** The largest difference between two lists, as a share of their largest value. */
export function difference(a: ArrayLike<number>, b: ArrayLike<number>): number {
  if (a.length !== b.length) return Infinity;
  let [gap, size] = [0, Number.MIN_VALUE];
  for (let i = 0; i < a.length; i++) {
    gap = Math.max(gap, Math.abs(a[i] - b[i]));
    size = Math.max(size, Math.abs(a[i]), Math.abs(b[i]));
  }
  return gap / size;
}

/** The extra loss `strength` × Σ z·u over a batch's entries, for a fixed u. It notes what it sees. */
export class Probe implements ExtraLoss {
  calls = 0;
  value = 0;
  /** The row of each entry of the batch. */
  seen: Matrix = createMatrix(0, WIDTH);
  readonly #strength: number;

  constructor(strength = 0) {
    this.#strength = strength;
  }

  gradient(
    batch: Batch,
    table: Matrix,
    rows: Int32Array = batch.nodes,
  ): ReturnType<ExtraLoss['gradient']> {
    const entries = rows.subarray(0, batch.size * batch.stride);
    if (table.columns !== WIDTH || entries.some((row) => !(row >= 0 && row < table.rows))) {
      throw new Error(`The extra loss needs a row of width ${WIDTH} for each entry of the batch.`);
    }
    const different = [...new Set(entries)];
    const values = new Float32Array(different.length * WIDTH);
    const random = new Random(1);
    this.calls++;
    this.seen = selectRows(table, entries);
    this.value = 0;
    for (const [at, value] of this.seen.data.entries()) {
      const slope = this.#strength * random.normal();
      values[different.indexOf(entries[Math.floor(at / WIDTH)]) * WIDTH + (at % WIDTH)] += slope;
      this.value += slope * value;
    }
    return { rows: Int32Array.from(different), values };
  }
}

/** One encoder of the backbone under test, on a small graph. */
interface Trial {
  readonly graph: TemporalGraph;
  readonly start: Matrix;
  readonly encoder: Encoder;
  /** Steps through whole batches of events `from` to `to` − 1, and returns their losses. */
  train(from?: number, to?: number): Promise<number[]>;
  /** The embeddings, then the scores of some pairs at `time`: all that an encoder shows. */
  show(time?: number): Promise<number[]>;
}

export type StartTrial = (graph?: TemporalGraph, threads?: number) => Promise<Trial>;

export const EVENTS: readonly Event[] = someEvents(48);

function somePairs(time: number): Pairs {
  const sources = new Int32Array(NODES).map((_, node) => node);
  const targets = sources.map((node) => (node + 5) % NODES);
  return { sources, targets, times: new Float64Array(NODES).fill(time) };
}

export async function startTrial(
  backbone: Backbone,
  graph: TemporalGraph = graphOf(EVENTS),
  threads = 1,
): Promise<Trial> {
  const random = new Random(2);
  const start = createMatrix(graph.nodeCount, WIDTH);
  start.data.set(start.data.map(() => random.normal()));
  normaliseRows(start);
  const given = {
    batchSize: 2 * EVENTS_PER_BATCH,
    history: 2,
    negatives: 2,
    order: 'time',
  } as const;
  const settings = resolveSettings(graph, backbone, 'default', given);
  const context = { graph, start, settings, preset: 'default', seed: 3, threads } as const;
  const encoder = await backbone.create(context);
  await encoder.beginEpoch?.();
  return {
    graph,
    start,
    encoder,
    async train(from = 0, to = graph.eventCount) {
      const losses = [];
      for (let first = from; first + EVENTS_PER_BATCH <= to; first += EVENTS_PER_BATCH) {
        const step = { learningRate: settings.learningRate, seed: first };
        losses.push(await encoder.step(batchOf(graph, first), step));
      }
      return losses;
    },
    async show(time = graph.end + graph.span) {
      const embeddings = [...(await encoder.embeddings()).data];
      return [...embeddings, ...Array.from(await scorePairs(encoder, somePairs(time)))];
    },
  };
}
