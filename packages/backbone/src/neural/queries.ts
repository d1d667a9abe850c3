import { createMatrix, type Matrix, rowOf } from '@driftgraph/core';
import { type Batch, FIRST_NEGATIVE, SOURCE, TARGET } from '@driftgraph/temporal-graph';
import type { Pairs } from '../backbone.ts';
import type { RecentNeighbours } from './recent-neighbours.ts';

/** What an encoder is to embed: `nodes[i]`, as it stood just before `times[i]`. */
export interface Queries {
  readonly nodes: number[];
  readonly times: number[];
}

/** Pairs as rows of their queries. */
export interface PairQueries extends Queries {
  readonly sources: Int32Array;
  readonly targets: Int32Array;
}

/** A batch's pairs: each sample's source with its target, then with each of its negatives. */
export interface BatchQueries extends PairQueries {
  /** The row of each entry of `batch.nodes`, as an extra loss takes them. */
  readonly rows: Int32Array;
  /** 1 for a target and −1 for a negative. */
  readonly signs: Float32Array;
  /** Each pair's sample's weight. */
  readonly weights: Float32Array;
}

/** Bounds the memory of an encoder that is asked for very many rows. */
const CHUNK = 2048;
const EVENTS_PER_MOMENT = 4;
const MOST_MOMENTS = 16;
/** Evenly spaced times would put a moment on the next event, and rounding would pick the side. */
const SHORT_OF_ONE = 0.99999;

/** Collects queries. A node asked for twice running at one time gets one row. */
class QueryList implements Queries {
  readonly nodes: number[] = [];
  readonly times: number[] = [];
  readonly #latestRows = new Map<number, number>();

  rowOf(node: number, time: number): number {
    const row = this.#latestRows.get(node);
    if (row !== undefined && this.times[row] === time) return row;
    this.#latestRows.set(node, this.nodes.length);
    this.times.push(time);
    return this.nodes.push(node) - 1;
  }
}

/** Only an extra loss looks at the history's rows, so they are left out unless `withHistory`. */
export function batchQueries(batch: Batch, withHistory: boolean): BatchQueries {
  const { size, stride, negativeCount } = batch;
  const list = new QueryList();
  const rows = new Int32Array(size * stride);
  const pairCount = size * (1 + negativeCount);
  const [sources, targets] = [new Int32Array(pairCount), new Int32Array(pairCount)];
  const [signs, weights] = [new Float32Array(pairCount), new Float32Array(pairCount)];
  const history = FIRST_NEGATIVE + negativeCount;
  for (let sample = 0, pair = 0; sample < size; sample++) {
    const first = sample * stride;
    for (let entry = 0; entry < (withHistory ? stride : history); entry++) {
      rows[first + entry] = list.rowOf(batch.nodes[first + entry], batch.times[sample]);
    }
    for (let entry = TARGET; entry < history; entry++, pair++) {
      sources[pair] = rows[first + SOURCE];
      targets[pair] = rows[first + entry];
      signs[pair] = entry === TARGET ? 1 : -1;
      weights[pair] = batch.weights[sample];
    }
  }
  return { nodes: list.nodes, times: list.times, rows, sources, targets, signs, weights };
}

/** An encoder's `score`, from a function that scores a bounded number of pairs. */
export async function scoreInChunks(
  pairs: Pairs,
  score: (queries: PairQueries) => Promise<Float32Array>,
): Promise<Float32Array> {
  const scores = new Float32Array(pairs.times.length);
  for (let first = 0; first < scores.length; first += CHUNK) {
    const list = new QueryList();
    const rowsOf = (nodes: Int32Array) =>
      nodes
        .subarray(first, first + CHUNK)
        .map((node, i) => list.rowOf(node, pairs.times[first + i]));
    const [sources, targets] = [rowsOf(pairs.sources), rowsOf(pairs.targets)];
    scores.set(await score({ nodes: list.nodes, times: list.times, sources, targets }), first);
  }
  return scores;
}

/** Times just after some of a node's events, evenly spread and ending with its latest. */
function momentsOf(node: number, neighbours: RecentNeighbours, delay: number): number[] {
  const events = neighbours.countBefore(node, Infinity);
  if (events === 0) return [0];
  const length = Math.min(Math.ceil(events / EVENTS_PER_MOMENT), MOST_MOMENTS);
  return Array.from({ length }, (_, moment) => {
    const position = Math.floor((events * (moment + 1)) / length) - 1;
    return neighbours.timeAt(node, position) + SHORT_OF_ONE * delay;
  });
}

/**
 * An encoder's `embeddings`: each node's mean over moments `delay` after some of its events. At any
 * one moment a busy node shows only a few of its partners, who may not be typical.
 */
export async function embedInChunks(
  { rows, columns }: Matrix,
  neighbours: RecentNeighbours,
  delay: number,
  embed: (queries: Queries) => Promise<Float32Array>,
): Promise<Matrix> {
  const embeddings = createMatrix(rows, columns);
  for (let next = 0; next < rows; ) {
    const [nodes, times, shares]: number[][] = [[], [], []];
    for (; next < rows && nodes.length < CHUNK; next++) {
      const moments = momentsOf(next, neighbours, delay);
      nodes.push(...moments.map(() => next));
      times.push(...moments);
      shares.push(...moments.map(() => 1 / moments.length));
    }
    const values = await embed({ nodes, times });
    for (const [query, node] of nodes.entries()) {
      const mean = rowOf(embeddings, node);
      for (let i = 0; i < columns; i++) mean[i] += shares[query] * values[query * columns + i];
    }
  }
  return embeddings;
}
