import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '@driftgraph/core';
import { readEvents } from '@driftgraph/datasets';
import { scoreClustering } from '@driftgraph/eval';
import { loadBackbone, loadModel } from '@driftgraph/runner';
import { runSweep } from '@driftgraph/runner/sweep';
import { TemporalGraph } from '@driftgraph/temporal-graph';
import { fitTgc } from '@driftgraph/tgc';
import { EPOCHS, type Feature, type Features, into } from './feature.ts';
import { eventsIn, laterEventsIn, nodeFeaturesIn, savedRun, writeTable } from './inputs.ts';

/** `options` go by the same names in the library and on the command line. */
const clusterWith = (
  name: string,
  usual: number,
  options: Record<string, number> = {},
): Feature => ({
  usual,
  async prepare(folder, rows) {
    const { graph, path } = eventsIn(folder, rows);
    const backbone = name === 'none' ? name : await loadBackbone(name);
    const flags = Object.entries(options).flatMap(([flag, value]) => [`--${flag}`, value]);
    return {
      library: () => fitTgc(graph, { backbone, ...options }),
      command: ['cluster', path, '--backbone', name, ...flags, ...into(folder)],
    };
  },
});

export const CLUSTERING_FEATURES: Features = {
  'cluster-none': clusterWith('none', 200_000),
  'cluster-given-k': clusterWith('none', 20_000, { clusters: 10 }),
  'cluster-htne': clusterWith('htne', 20_000),
  'cluster-features': {
    usual: 10_000,
    async prepare(folder, rows) {
      const { graph, labels, path } = eventsIn(folder, rows);
      const { nodeFeatures, path: featurePath } = nodeFeaturesIn(folder, { graph, labels });
      const described = new TemporalGraph({ ...graph, nodeFeatures });
      const backbone = await loadBackbone('htne');
      return {
        library: () => fitTgc(described, { backbone }),
        command: ['cluster', path, '--features', featurePath, ...into(folder)],
      };
    },
  },
  'cluster-tgn': clusterWith('tgn', 2000, { epochs: EPOCHS }),
  'cluster-trend': clusterWith('trend', 2000, { epochs: EPOCHS }),
  update: {
    usual: 20_000,
    async prepare(folder, rows) {
      const { earlier, later } = laterEventsIn(folder, rows);
      const saved = savedRun(folder, 'cluster', earlier);
      const [model, events] = [await loadModel(saved), await readEvents(later)];
      return { library: () => model.update(events), command: ['update', saved, later] };
    },
  },
  score: {
    usual: 50_000,
    prepare(folder, rows) {
      const random = new Random(1);
      const truth = Array.from({ length: rows }, () => random.below(20));
      const found = truth.map((label) => (random.next() < 0.8 ? label : random.below(25)));
      const paths = Object.entries({ found, truth }).map(([name, labels]) => {
        const lines = labels.map((label, node) => [`n${node}`, label]);
        return writeTable(folder, `${name}.csv`, ['node', 'label'], lines);
      });
      return { library: () => scoreClustering(truth, found), command: ['score', ...paths] };
    },
  },
  sweep: {
    usual: 2000,
    worksInChild: true,
    prepare(folder, rows) {
      eventsIn(folder, rows);
      const path = join(folder, 'grid.json');
      const grid = { data: ['events.csv'], options: { history: [1, 3] }, seeds: [1, 2] };
      writeFileSync(path, JSON.stringify(grid));
      return { library: () => runSweep(path), command: ['sweep', path] };
    },
  },
};
