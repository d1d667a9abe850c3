import type { TrainingLog } from '@driftgraph/backbone';
import type { ClusterCountChoice } from '@driftgraph/clustering';
import { InputError, nestState, type State, unnestState } from '@driftgraph/core';
import { type GraphSnapshot, restoreGraph, snapshotGraph } from '@driftgraph/temporal-graph';
import type { ModelParts } from './model-parts.ts';
import type { TgcSettings } from './options.ts';

/** A fitted model as JSON and arrays, without timings. */
export interface TgcSnapshot {
  readonly meta: {
    readonly settings: TgcSettings;
    readonly graph: GraphSnapshot['meta'];
    readonly choice?: ClusterCountChoice;
    readonly log: TrainingLog;
  };
  readonly state: State;
}

export function snapshotOf(parts: ModelParts): TgcSnapshot {
  const { settings, choice, log, embeddings, grouping } = parts;
  const graph = snapshotGraph(parts.graph);
  return {
    meta: { settings, graph: graph.meta, choice, log },
    state: {
      start: parts.start.data,
      embeddings: embeddings.data,
      assignments: grouping.assignments,
      confidence: grouping.confidence,
      centres: grouping.centres.data,
      ...nestState('graph', graph.state),
      ...nestState('encoder', parts.encoderState),
    },
  };
}

export function partsOf({ meta, state }: TgcSnapshot): ModelParts {
  const { settings, choice, log } = meta;
  const graph = restoreGraph({ meta: meta.graph, state: unnestState('graph', state) });
  const columns = settings.dimensions;
  const checked = <T>(name: string, Type: new () => T, length: number): T => {
    const array = state[name];
    if (array instanceof Type && array.length === length) return array;
    throw new InputError(`The saved model's "${name}" is missing or of the wrong size.`);
  };
  const matrix = (name: string, rows: number) => ({
    rows,
    columns,
    data: checked(name, Float32Array, rows * columns),
  });
  return {
    graph,
    settings,
    choice,
    log,
    start: matrix('start', graph.nodeCount),
    embeddings: matrix('embeddings', graph.nodeCount),
    encoderState: unnestState('encoder', state),
    grouping: {
      assignments: checked('assignments', Int32Array, graph.nodeCount),
      confidence: checked('confidence', Float32Array, graph.nodeCount),
      centres: matrix('centres', Math.floor(state.centres?.length / columns)),
    },
    seconds: {},
  };
}
