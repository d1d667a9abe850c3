// A backbone in TensorFlow.js: a node's start, plus a learned map of its latest partner's start.
//   driftgraph cluster events.csv --backbone ./examples/backbones/history-mixer.js
import { batchQueries, RecentNeighbours, scoreInChunks } from '@driftgraph/backbone';
import { selectRows } from '@driftgraph/core';
import * as nn from '@driftgraph/tensor';

export default {
  name: 'history-mixer',
  defaults: () => ({ epochs: 1, negatives: 1, history: 1, learningRate: 1e-4 }),

  async create({ graph, start, seed, device, threads }) {
    await nn.useDevice(device, { threads });
    const neighbours = new RecentNeighbours(graph);
    const parameters = new nn.Parameters(seed);
    const mix = nn.dense(parameters, 'mix', start.columns, start.columns, { weights: 0 });
    const optimiser = new nn.Adam(parameters);
    const startOf = (nodes) => nn.toTensor(selectRows(start, nodes));

    function embed({ nodes, times }) {
      const partners = nodes.map((node, i) => {
        const count = neighbours.countBefore(node, times[i]);
        return count ? neighbours.log.partnerOf(node, neighbours.eventAt(node, count - 1)) : node;
      });
      return startOf(nodes).add(mix(startOf(partners)));
    }

    const logits = (rows, { sources, targets }) =>
      nn.rowDots(rows.gather(sources), rows.gather(targets));

    return {
      step(batch, { learningRate, extraLoss }) {
        const queries = batchQueries(batch, Boolean(extraLoss));
        const forward = () => {
          const rows = embed(queries);
          return { rows, loss: nn.pairLoss(logits(rows, queries), queries) };
        };
        const extra = extraLoss && ((table) => extraLoss.gradient(batch, table, queries.rows));
        return nn.minimiseWithExtra(optimiser, forward, learningRate, extra);
      },
      async embeddings() {
        const nodes = [...graph.ids.keys()];
        const times = nodes.map(() => Infinity);
        return { ...start, data: await nn.evaluate(() => embed({ nodes, times })) };
      },
      score: (pairs) =>
        scoreInChunks(pairs, (queries) => nn.evaluate(() => logits(embed(queries), queries))),
      observe: (events) => neighbours.observe(events),
      ...nn.joinParts(parameters, optimiser, neighbours),
    };
  },
};
