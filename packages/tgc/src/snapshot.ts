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
    /** The names of the encoder's arrays that equal `embeddings`, and so are not stored again. */
    readonly sameAsEmbeddings: readonly string[];
  };
  readonly state: State;
}

export function snapshotOf(parts: ModelParts): TgcSnapshot {
  const { settings, choice, log, embeddings, grouping } = parts;
  const graph = snapshotGraph(parts.graph);
  const encoder = Object.entries(parts.encoderState);
  const sameAsEmbeddings = encoder
    .filter(([, array]) => array === embeddings.data)
    .map(([name]) => name);
  return {
    meta: { settings, graph: graph.meta, choice, log, sameAsEmbeddings },
    state: {
      start: parts.start.data,
      embeddings: embeddings.data,
      assignments: grouping.assignments,
      confidence: grouping.confidence,
      centres: grouping.centres.data,
      ...nestState('graph', graph.state),
      ...nestState(
        'encoder',
        Object.fromEntries(encoder.filter(([, array]) => array !== embeddings.data)),
      ),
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
  const embeddings = matrix('embeddings', graph.nodeCount);
  const encoderState = unnestState('encoder', state);
  for (const name of meta.sameAsEmbeddings) encoderState[name] = embeddings.data;
  return {
    graph,
    settings,
    choice,
    log,
    start: matrix('start', graph.nodeCount),
    embeddings,
    encoderState,
    grouping: {
      assignments: checked('assignments', Int32Array, graph.nodeCount),
      confidence: checked('confidence', Float32Array, graph.nodeCount),
      centres: matrix('centres', Math.floor(state.centres?.length / columns)),
    },
    seconds: {},
  };
}
