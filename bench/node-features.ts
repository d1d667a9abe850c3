// What node features add on vis-citations, and what useless ones cost on email-eu-core. Scores are NMI.
import { kmeans } from '@driftgraph/clustering';
import { createMatrix, type Matrix, Random } from '@driftgraph/core';
import { readNodeFeatures } from '@driftgraph/datasets';
import { htne } from '@driftgraph/htne';
import { TemporalGraph } from '@driftgraph/temporal-graph';
import { fitTgc } from '@driftgraph/tgc';
import { dataPath } from './harness.ts';
import { loadLabelled, percent, printRow } from './labelled-sets.ts';

printRow('Set', 'K', 'Graph', 'Features', 'Both');
for (const name of ['vis-citations', 'email-eu-core']) {
  const { graph, classes, score } = await loadLabelled(name);
  const random = new Random(1);
  const features =
    name === 'vis-citations'
      ? await readNodeFeatures(dataPath(name, 'features.csv.gz'), graph)
      : createMatrix(
          graph.nodeCount,
          3,
          Array.from({ length: 3 * graph.nodeCount }, () => random.normal()),
        );
  const alone = await kmeans(features, { clusters: classes });
  for (const clusters of ['auto', classes] as const) {
    const fit = (nodeFeatures?: Matrix) =>
      fitTgc(new TemporalGraph({ ...graph, nodeFeatures }), {
        backbone: htne(),
        epochs: 0,
        clusters,
      });
    printRow(
      name,
      clusters,
      ...[await fit(), alone, await fit(features)].map(({ assignments }) =>
        percent(score(assignments).nmi),
      ),
    );
  }
}
