import { plantedGraph } from '@driftgraph/datasets';
import { scoreClustering } from '@driftgraph/eval';
import { graphFromEvents } from '@driftgraph/temporal-graph';

/** A graph of [source, target, weight?] rows. */
export const graphOf = (rows, options?) =>
  graphFromEvents(
    rows.map(([source, target, weight], time) => ({ source, target, weight, time })),
    options,
  );

export const rowsOf = ({ ids, sources, targets }) =>
  Array.from(sources, (source: number, event) => [ids[source], ids[targets[event]]]);

export const clique = (name, size) =>
  Array.from({ length: size }, (_, a) =>
    Array.from({ length: a }, (_, b) => [`${name}-${a}`, `${name}-${b}`]),
  ).flat();

export const planted = (options) => plantedGraph({ seed: 1, ...options });

/** Over the nodes that have a label. */
export function nmiOf({ graph, labels }, assignments) {
  const nodes = [...graph.ids.keys()].filter((node) => labels.has(graph.ids[node]));
  const truth = nodes.map((node) => labels.get(graph.ids[node]));
  return scoreClustering(
    truth,
    nodes.map((node) => assignments[node]),
  ).nmi;
}
