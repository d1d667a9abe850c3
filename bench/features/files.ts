import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { plantedGraph, readEvents, readFacts, summariseGraph } from '@driftgraph/datasets';
import { exportGraph, renderReport } from '@driftgraph/report';
import { loadModel } from '@driftgraph/runner';
import { type Features, into } from './feature.ts';
import { eventsIn, factsIn, savedRun } from './inputs.ts';

const WITHOUT_EMBEDDING = ['--backbone', 'none'];

async function clusteredIn(folder: string, rows: number) {
  const { path } = eventsIn(folder, rows);
  const saved = savedRun(folder, 'cluster', path, ...WITHOUT_EMBEDDING);
  const result = await loadModel(saved);
  return { path, saved, clustering: { graph: result.graph, result } };
}

/** Reading and writing files. */
export const FILE_FEATURES: Features = {
  inspect: {
    usual: 200_000,
    prepare(folder, rows) {
      const { path } = eventsIn(folder, rows);
      return {
        library: async () => summariseGraph(await readEvents(path)),
        command: ['inspect', path],
      };
    },
  },
  'inspect-facts': {
    usual: 50_000,
    prepare(folder, rows) {
      const { path } = factsIn(folder, rows);
      return { library: () => readFacts(path), command: ['inspect', path, '--facts'] };
    },
  },
  sample: {
    usual: 100_000,
    prepare(folder, events) {
      const nodes = events / 10;
      return {
        library: () => plantedGraph({ nodes, events }),
        command: ['sample', '--nodes', nodes, '--events', events, ...into(folder)],
      };
    },
  },
  export: {
    usual: 30_000,
    async prepare(folder, rows) {
      const { saved, clustering } = await clusteredIn(folder, rows);
      return {
        library: () => writeFile(join(folder, 'library.gexf'), exportGraph(clustering, 'gexf')),
        command: ['export', saved, '--out', join(folder, 'command.gexf')],
      };
    },
  },
  report: {
    usual: 30_000,
    phase: 'report',
    async prepare(folder, rows) {
      const { path, clustering } = await clusteredIn(folder, rows);
      return {
        library: () => renderReport({ title: 'Benchmark', clustering }),
        command: ['cluster', path, ...WITHOUT_EMBEDDING, ...into(folder)],
      };
    },
  },
};
