// A backbone in TensorFlow.js: a node's start, plus a learned map of its latest partner's start.
//   driftgraph cluster events.csv --backbone ./examples/backbones/history-mixer.js
import { batchQueries, RecentNeighbours } from '@driftgraph/backbone';
import { selectRows } from '@driftgraph/core';
import {
  Adam,
  dense,
  evaluate,
  gatherRows,
  minimiseWithExtra,
  Parameters,
  rowDots,
  tf,
  useDevice,
} from '@driftgraph/tensor';

export default {
  name: 'history-mixer',
  defaults: () => ({ epochs: 1, negatives: 1, history: 1, learningRate: 1e-4 }),

  async create({ graph, start, seed, device, threads }) {
    await useDevice(device, { threads });
    const neighbours = new RecentNeighbours(graph);
    const parameters = new Parameters(seed);
    const mix = dense(parameters, 'mix', start.columns, start.columns, { weights: 0 });
    const optimiser = new Adam(parameters);
    const startOf = (nodes) =>
      tf.tensor2d(selectRows(start, nodes).data, [nodes.length, start.columns]);

    function embed({ nodes, times }) {
      const partners = nodes.map((node, i) => {
        const count = neighbours.countBefore(node, times[i]);
        return count ? neighbours.log.partnerOf(node, neighbours.eventAt(node, count - 1)) : node;
      });
      return tf.add(startOf(nodes), mix(startOf(partners)));
    }

    return {
      step(batch, { learningRate, extraLoss }) {
        const queries = batchQueries(batch, Boolean(extraLoss));
        const forward = () => {
          const rows = embed(queries);
          const dots = rowDots(
            gatherRows(rows, queries.sources),
            gatherRows(rows, queries.targets),
          );
          const losses = tf.softplus(tf.neg(tf.mul(dots, queries.signs)));
          return { rows, loss: tf.sum(tf.mul(losses, queries.weights)) };
        };
        const extra = extraLoss && ((table) => extraLoss.gradient(batch, table, queries.rows));
        return minimiseWithExtra(optimiser, forward, learningRate, extra);
      },
      async embeddings() {
        const nodes = [...graph.ids.keys()];
        return {
          ...start,
          data: await evaluate(() => embed({ nodes, times: nodes.map(() => Infinity) })),
        };
      },
      observe: (events) => neighbours.observe(events),
      save: async () => ({
        ...(await parameters.save()),
        ...(await optimiser.save()),
        ...neighbours.save(),
      }),
      restore(state) {
        for (const part of [parameters, optimiser, neighbours]) part.restore(state);
      },
      dispose() {
        for (const part of [parameters, optimiser]) part.dispose();
      },
    };
  },
};
