// A backbone in plain arrays: a table of rows whose dot products predict events, trained by SGD.
//   driftgraph cluster events.csv --backbone ./examples/backbones/dot-product.js
import { arrayState } from '@driftgraph/backbone';
import { createMatrix, rowOf } from '@driftgraph/core';
import { FIRST_NEGATIVE, SOURCE, TARGET } from '@driftgraph/temporal-graph';

const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

export default {
  name: 'dot-product',
  defaults: () => ({ epochs: 3, batchSize: 64, negatives: 2, schedule: 'linear' }),

  create({ start }) {
    const table = createMatrix(start.rows, start.columns, start.data);
    const row = (node) => rowOf(table, node);

    function step(batch, { learningRate, extraLoss }) {
      // Each move is [node, scale, direction]. All are worked out before any row changes.
      const moves = [];
      let loss = 0;
      for (let sample = 0; sample < batch.size; sample++) {
        const nodes = batch.nodes.subarray(sample * batch.stride);
        const source = row(nodes[SOURCE]).slice();
        for (let entry = TARGET; entry < FIRST_NEGATIVE + batch.negativeCount; entry++) {
          const other = row(nodes[entry]).slice();
          const sign = entry === TARGET ? 1 : -1;
          const chance = 1 / (1 + Math.exp(-sign * dot(source, other)));
          const slope = batch.weights[sample] * sign * (chance - 1);
          loss -= batch.weights[sample] * Math.log(chance);
          moves.push([nodes[SOURCE], slope, other], [nodes[entry], slope, source]);
        }
      }
      if (extraLoss) {
        const { rows, values } = extraLoss.gradient(batch, table);
        for (const [i, node] of rows.entries()) {
          moves.push([node, 1, values.subarray(i * table.columns)]);
        }
      }
      for (const [node, scale, direction] of moves) {
        const moved = row(node);
        for (let i = 0; i < moved.length; i++) moved[i] -= learningRate * scale * direction[i];
      }
      return loss;
    }

    return {
      step,
      embeddings: () => table,
      score: ({ sources, targets }) =>
        Array.from(sources, (source, i) => dot(row(source), row(targets[i]))),
      ...arrayState({ table: table.data }),
    };
  },
};
