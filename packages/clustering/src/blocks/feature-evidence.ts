import { type Matrix, type Random, rowOf } from '@driftgraph/core';
import type { SideEvidence } from './mover.ts';
import { type Partition, range } from './partition.ts';

/** Enough nodes, and rival blocks for each, to estimate one number. */
const TRIAL_NODES = 1000;
const RIVALS = 12;
const BISECTIONS = 12;

/**
 * Normal features with a mean for each block, fitted to some nodes. Each column's means are shrunk
 * towards their centre by as much as chance explains their spread, so a useless column says nothing.
 */
function fitMeans(features: Matrix, { labels, count }: Partition, nodes: Int32Array): SideEvidence {
  const { columns, data } = features;
  const sizes = new Float64Array(count);
  const slopes = new Float64Array(count * columns);
  const [centre, squares] = [new Float64Array(columns), new Float64Array(columns)];
  // Sums are taken about one node's values, as a large offset would swamp the squares.
  const origin = rowOf(features, nodes[0]);
  for (const node of nodes) {
    sizes[labels[node]]++;
    for (let i = 0, to = labels[node] * columns; i < columns; i++) {
      const value = data[node * columns + i] - origin[i];
      slopes[to + i] += value;
      centre[i] += value / nodes.length;
      squares[i] += value * value;
    }
  }
  const blocks = range(count).filter((block) => sizes[block] > 0);
  const intercepts = new Float64Array(count);
  for (let i = 0; i < columns; i++) {
    const offsetOf = (block: number) => slopes[block * columns + i] / sizes[block] - centre[i];
    const all = squares[i] - nodes.length * centre[i] ** 2;
    const between = blocks.reduce((sum, block) => sum + sizes[block] * offsetOf(block) ** 2, 0);
    // As if one more node had strayed by the whole spread, so that no variance is 0.
    const within = (all - between + all / nodes.length) / (nodes.length - blocks.length + 1);
    const spread = Math.max(between - (blocks.length - 1) * within, 0) / nodes.length;
    for (const block of blocks) {
      const offset = spread > 0 ? (offsetOf(block) * spread) / (spread + within / sizes[block]) : 0;
      const slope = offset === 0 ? 0 : offset / within;
      slopes[block * columns + i] = slope;
      intercepts[block] -= slope * (origin[i] + centre[i] + offset / 2);
    }
  }
  return (node, block) => {
    let score = intercepts[block];
    for (let i = 0, from = node * columns, to = block * columns; i < columns; i++) {
      score += slopes[to + i] * data[from + i];
    }
    return score;
  };
}

/** The weight from 0 to 1 under which the evidence best tells these nodes' blocks from rivals'. */
function trustIn(
  evidence: SideEvidence,
  labels: Int32Array,
  nodes: Int32Array,
  random: Random,
): number {
  const margins = Array.from(nodes, (node) => {
    const own = evidence(node, labels[node]);
    return Array.from(
      { length: RIVALS },
      () => evidence(node, labels[random.below(labels.length)]) - own,
    );
  });
  const slopeAt = (trust: number) =>
    margins.reduce((slope, rivals) => {
      const highest = Math.max(0, ...rivals);
      let [total, pull] = [Math.exp(-trust * highest), 0];
      for (const margin of rivals) {
        const share = Math.exp(trust * (margin - highest));
        total += share;
        pull += share * margin;
      }
      return slope - pull / total;
    }, 0);
  let trust = 0;
  for (let step = 0.5, i = 0; i < BISECTIONS; i++, step /= 2)
    if (slopeAt(trust + step) > 0) trust += step;
  return trust;
}

/** What each node's features say of its block, counted as far as they predict the blocks of nodes held out. */
export function featureEvidence(
  features: Matrix,
  partition: Partition,
  random: Random,
): SideEvidence {
  const nodes = random.shuffle(range(features.rows));
  const heldOut = Math.min(nodes.length >> 1, TRIAL_NODES);
  const trial = fitMeans(features, partition, nodes.subarray(heldOut));
  const trust = trustIn(trial, partition.labels, nodes.subarray(0, heldOut), random);
  const evidence = fitMeans(features, partition, nodes);
  return (node, block) => trust * evidence(node, block);
}
