import { createMatrix, type NumericArray, type State } from '@driftgraph/core';
import { graphFromColumns } from './build.ts';
import type { TemporalGraph } from './temporal-graph.ts';

/** A graph as JSON and arrays, ready to be stored. */
export interface GraphSnapshot {
  readonly meta: { readonly ids: readonly string[]; readonly directed: boolean };
  readonly state: State;
}

export function snapshotGraph(graph: TemporalGraph): GraphSnapshot {
  const { ids, directed, sources, targets, times, weights, eventFeatures, nodeFeatures } = graph;
  const state: State = { sources, targets, times };
  if (weights) state.weights = weights;
  if (graph.negative) state.negative = graph.negative;
  if (eventFeatures) state.eventFeatures = eventFeatures.data;
  if (nodeFeatures) state.nodeFeatures = nodeFeatures.data;
  return { meta: { ids, directed }, state };
}

/** The graph of a snapshot, checked, with its nodes numbered as they were. */
export function restoreGraph({ meta, state }: GraphSnapshot): TemporalGraph {
  const { sources, targets, times, negative } = state;
  const weights = negative
    ? Float32Array.from(state.weights, (weight, event) => (negative[event] ? -1 : weight))
    : state.weights;
  const asMatrix = (rows: number, values?: NumericArray) =>
    values && createMatrix(rows, values.length / rows, values);
  const eventFeatures = asMatrix(times.length, state.eventFeatures);
  const nodeFeatures = asMatrix(meta.ids.length, state.nodeFeatures);
  const columns = { ...meta, sources, targets, times, weights, eventFeatures, nodeFeatures };
  return graphFromColumns(columns, meta.ids.length);
}
