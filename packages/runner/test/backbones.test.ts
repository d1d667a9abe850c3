import { predictLinks } from '@driftgraph/backbone';
import { randomStart } from '@driftgraph/backbone/internal';
import { plantedGraph } from '@driftgraph/datasets';
import { scoreClustering } from '@driftgraph/eval';
import { loadBackbone } from '@driftgraph/runner';
import { graphFromEvents } from '@driftgraph/temporal-graph';
import { fitTgc } from '@driftgraph/tgc';
import { expect, test } from 'vitest';

const SMALL = { htne: {}, tgn: { width: 8, neighbours: 3 }, trend: { width: 8, neighbours: 3 } };

test.each(['tgn', 'trend'])(
  'fitTgc finds planted communities with %s, and updates the model',
  async (name) => {
    const backbone = await loadBackbone(name, SMALL[name]);
    const { graph, labels } = plantedGraph({ nodes: 90, events: 1500, communities: 3 });
    const model = await fitTgc(graph, {
      backbone,
      clusters: 3,
      dimensions: 16,
      epochs: 2,
      threads: 1,
    });
    const truth = graph.ids.map((id) => labels.get(id));
    expect(scoreClustering(truth, model.assignments).nmi).toBeGreaterThan(0.95);
    const friends = graph.ids.filter((id) => labels.get(id) === '0').slice(0, 8);
    const events = friends.map((target, i) => ({ source: 'new', target, time: 1500 + i }));
    await model.update(graphFromEvents(events), { threads: 1 });
    expect(model.clusterOf('new')).toBe(model.clusterOf(friends[0]));
  },
);

test.each(Object.keys(SMALL))(
  '%s predicts events drawn at random no better than chance',
  async (name) => {
    const { graph } = plantedGraph({ nodes: 50, events: 4000, communities: 1 });
    const backbone = await loadBackbone(name, SMALL[name]);
    const start = ({ nodeCount }) => randomStart(nodeCount, 1, 4);
    const { test } = await predictLinks(graph, { backbone, start, epochs: 2, candidates: 1 });
    expect(Math.abs(test.averagePrecision - 0.5)).toBeLessThan(0.05);
  },
);
