import type { CausalMemory, WindowResult } from '@driftgraph/clustering/internal';
import { nestState, type State, unnestState } from '@driftgraph/core';
import {
  type GraphSnapshot,
  restoreGraph,
  snapshotGraph,
  type TemporalGraph,
} from '@driftgraph/temporal-graph';
import { checkedArray } from './snapshot.ts';
import type { WindowOptions } from './windows.ts';

/** Every choice that shaped a timeline, as plain JSON. */
export interface TrackSettings extends WindowOptions {
  readonly clusters: number | 'auto';
  readonly causal: boolean;
  readonly epochs: number;
  readonly seed: number;
}

/** All that a timeline holds. */
export interface TimelineParts {
  readonly graph: TemporalGraph;
  readonly settings: TrackSettings;
  /** One more than there are windows. */
  readonly edges: number[];
  readonly results: readonly WindowResult[];
  readonly hasStructure: boolean;
  /** What a causal run knew before its last window. */
  readonly memory?: CausalMemory;
}

export interface TimelineSnapshot {
  readonly meta: Pick<TimelineParts, 'settings' | 'edges' | 'hasStructure'> & {
    readonly graph: GraphSnapshot['meta'];
    readonly changes: readonly WindowResult['changes'][];
    readonly memory?: Omit<CausalMemory, 'steps'>;
  };
  readonly state: State;
}

/** Rows of one length, end to end. */
function stack<Row extends Int32Array | Float32Array>(
  rows: readonly Row[],
  table: Row,
  width: number,
): Row {
  for (const [place, row] of rows.entries()) table.set(row, place * width);
  return table;
}

export function snapshotTimeline({
  graph,
  settings,
  edges,
  results,
  hasStructure,
  memory,
}: TimelineParts): TimelineSnapshot {
  const events = snapshotGraph(graph);
  const { nodeCount } = graph;
  const { steps = [], ...remembered } = memory ?? {};
  const ids = (rows: readonly Int32Array[]) =>
    stack(rows, new Int32Array(rows.length * nodeCount).fill(-1), nodeCount);
  return {
    meta: {
      settings,
      edges,
      hasStructure,
      graph: events.meta,
      changes: results.map(({ changes }) => changes),
      memory: memory && (remembered as Omit<CausalMemory, 'steps'>),
    },
    state: {
      assignments: ids(results.map(({ assignments }) => assignments)),
      confidence: stack(
        results.map(({ confidence }) => confidence),
        new Float32Array(results.length * nodeCount),
        nodeCount,
      ),
      memory: ids(steps),
      ...nestState('graph', events.state),
    },
  };
}

export function timelinePartsOf({ meta, state }: TimelineSnapshot): TimelineParts {
  const { settings, edges, hasStructure, changes, memory } = meta;
  const graph = restoreGraph({ meta: meta.graph, state: unnestState('graph', state) });
  const { nodeCount } = graph;
  const rowsOf = <Row extends Int32Array | Float32Array>(
    name: string,
    Type: new () => Row,
    count: number,
  ) => {
    const table = checkedArray(state, name, Type, count * nodeCount);
    return Array.from(
      { length: count },
      (_, row) => table.subarray(row * nodeCount, (row + 1) * nodeCount) as Row,
    );
  };
  const assignments = rowsOf('assignments', Int32Array, changes.length);
  const confidence = rowsOf('confidence', Float32Array, changes.length);
  return {
    graph,
    settings,
    edges,
    hasStructure,
    results: changes.map((own, window) => ({
      assignments: assignments[window],
      confidence: confidence[window],
      changes: own,
    })),
    memory: memory && { ...memory, steps: rowsOf('memory', Int32Array, memory.stepStarts.length) },
  };
}
