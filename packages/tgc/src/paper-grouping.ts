import { type Communities, kmeans } from '@driftgraph/clustering';
import {
  addShare,
  certainPosteriors,
  communitiesOf,
  describeLevels,
  numberBySize,
  parentsOf,
  setShare,
} from '@driftgraph/clustering/internal';
import type { Matrix, RunOptions } from '@driftgraph/core';
import { atOnce, perform, quietPause } from '@driftgraph/core/internal';
import { staticGraph, type TemporalGraph } from '@driftgraph/temporal-graph';
import { visitSoftAssignments } from './target-distribution.ts';

/** The paper's clusters: k-means on the trained rows, with its q for their shares. `found` gives K and the test of structure. */
export async function groupAsPrinted(
  embeddings: Matrix,
  graph: TemporalGraph,
  found: Communities,
  run: RunOptions,
): Promise<Communities> {
  const count = new Set(found.assignments).size;
  const { assignments, centres } = await kmeans(embeddings, { ...run, clusters: count });
  const partition = numberBySize(assignments);
  const names = parentsOf({ labels: assignments, count }, partition).labels;
  const posteriors = certainPosteriors(partition.labels);
  const sharing = visitSoftAssignments(embeddings, centres, (node, q) => {
    const own = assignments[node];
    setShare(posteriors, node, names[own], q[own]);
    for (let k = 0; k < count; k++) if (k !== own) addShare(posteriors, node, names[k], q[k]);
  });
  await perform(sharing, quietPause(run.signal));
  const levels = atOnce(describeLevels(staticGraph(graph), [partition]));
  return communitiesOf({ ...found, levels, level: 0, posteriors, savesMost: false });
}
