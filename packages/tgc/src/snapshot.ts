import type { TrainingLog } from '@driftgraph/backbone';
import type { Communities, Level } from '@driftgraph/clustering';
import { communitiesOf, SLOTS } from '@driftgraph/clustering/internal';
import { InputError, nestState, type State, unnestState } from '@driftgraph/core';
import { type GraphSnapshot, restoreGraph, snapshotGraph } from '@driftgraph/temporal-graph';
import type { ModelParts } from './model-parts.ts';
import type { TgcSettings } from './settings.ts';

export interface CommunitiesMeta
  extends Pick<Communities, 'level' | 'hasStructure' | 'strays' | 'savesMost' | 'searchedEvents'> {
  readonly levels: readonly Omit<Level, 'assignments'>[];
}

/** A fitted model as JSON and arrays, without timings. */
export interface TgcSnapshot {
  readonly meta: {
    readonly settings: TgcSettings;
    readonly graph: GraphSnapshot['meta'];
    readonly communities: CommunitiesMeta;
    readonly log: TrainingLog;
  };
  readonly state: State;
}

export function snapshotCommunities(communities: Communities): {
  meta: CommunitiesMeta;
  state: State;
} {
  const { levels, level, hasStructure, strays, savesMost, searchedEvents, posteriors } =
    communities;
  const described = levels.map(({ assignments: _, ...rest }) => rest);
  return {
    meta: { levels: described, level, hasStructure, strays, savesMost, searchedEvents },
    state: {
      ...nestState(
        'levels',
        Object.fromEntries(levels.map(({ assignments }, place) => [place, assignments])),
      ),
      ...nestState('posteriors', { ...posteriors }),
    },
  };
}

export function snapshotOf(parts: ModelParts): TgcSnapshot {
  const { settings, log, embeddings } = parts;
  const graph = snapshotGraph(parts.graph);
  const communities = snapshotCommunities(parts.communities);
  return {
    meta: { settings, graph: graph.meta, communities: communities.meta, log },
    state: {
      ...(parts.start !== embeddings && { start: parts.start.data }),
      embeddings: embeddings.data,
      ...communities.state,
      ...nestState('graph', graph.state),
      ...nestState('encoder', parts.encoderState),
    },
  };
}

export function checkedArray<T>(state: State, name: string, Type: new () => T, length: number): T {
  const array = state[name];
  if (array instanceof Type && array.length === length) return array;
  throw new InputError(`The saved model's "${name}" is missing or of the wrong size.`);
}

export function partsOf({ meta, state }: TgcSnapshot): ModelParts {
  const { settings, log } = meta;
  const graph = restoreGraph({ meta: meta.graph, state: unnestState('graph', state) });
  const [rows, columns] = [graph.nodeCount, settings.dimensions];
  const matrix = (name: string) => ({
    rows,
    columns,
    data: checkedArray(state, name, Float32Array, rows * columns),
  });
  const embeddings = matrix('embeddings');
  const levels = meta.communities.levels.map((level, place) => ({
    ...level,
    assignments: checkedArray(state, `levels.${place}`, Int32Array, rows),
  }));
  const posteriors = {
    clusters: checkedArray(state, 'posteriors.clusters', Int32Array, SLOTS * rows),
    shares: checkedArray(state, 'posteriors.shares', Float32Array, SLOTS * rows),
  };
  return {
    graph,
    settings,
    log,
    start: state.start ? matrix('start') : embeddings,
    embeddings,
    encoderState: unnestState('encoder', state),
    communities: communitiesOf({ ...meta.communities, levels, posteriors }),
    seconds: {},
  };
}
