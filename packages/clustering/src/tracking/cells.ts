import { atOnce } from '@driftgraph/core/internal';
import { type StaticGraph, staticGraph } from '@driftgraph/temporal-graph';
import { reweigh } from '../blocks/network.ts';
import { lookUp, membersOf } from '../blocks/partition.ts';
import { type Step, stepsOf } from './steps.ts';
import type { Events, Window } from './window.ts';

/** A cell is a node in a step in which it has events. Cells are numbered by node, and then by step. */
export interface Cells {
  readonly stepCount: number;
  readonly clock: readonly Step[];
  /** Node `n` has cells `offsets[n]` to `offsets[n + 1]` − 1. */
  readonly offsets: Int32Array;
  readonly nodes: Int32Array;
  readonly steps: Int32Array;
  /** The window of each cell's first event. */
  readonly windows: Int32Array;
  /** All cells, in the order of their steps. */
  readonly byStep: Int32Array;
  /** Two cells that meet n times have a tie of log2(1 + n). */
  readonly ties: StaticGraph;
  /** For each entry of `ties`, that n. */
  readonly counts: Float32Array;
  /** For each entry, its share of the one tie that the two nodes have over all steps. */
  readonly shares: Float32Array;
}

/** A tie that is seen in ten steps is not ten witnesses, so its steps share one tie's weight. */
function shareTies(
  offsets: Int32Array,
  nodes: Int32Array,
  ties: StaticGraph,
  counts: Float32Array,
): Float32Array {
  const shares = new Float32Array(counts.length);
  const [events, weights] = [new Float64Array(offsets.length), new Float64Array(offsets.length)];
  for (let node = 0; node < offsets.length - 1; node++) {
    const [first, end] = [ties.offsets[offsets[node]], ties.offsets[offsets[node + 1]]];
    for (let entry = first; entry < end; entry++) {
      events[nodes[ties.neighbours[entry]]] += counts[entry];
      weights[nodes[ties.neighbours[entry]]] += ties.weights[entry];
    }
    for (let entry = first; entry < end; entry++) {
      const other = nodes[ties.neighbours[entry]];
      shares[entry] =
        (Math.log1p(events[other]) / Math.LN2) * (ties.weights[entry] / weights[other]);
    }
    for (let entry = first; entry < end; entry++) {
      events[nodes[ties.neighbours[entry]]] = weights[nodes[ties.neighbours[entry]]] = 0;
    }
  }
  return shares;
}

/** The cells of windows that hold all of the events. */
export function cellsOf(events: Events, windows: readonly Window[]): Cells {
  const { nodeCount, weights } = events;
  const eventCount = events.sources.length;
  const clock = stepsOf(events, windows);
  const made = { nodes: [] as number[], steps: [] as number[], windows: [] as number[] };
  const latest = new Int32Array(nodeCount).fill(-1);
  const [sources, targets] = [new Int32Array(eventCount), new Int32Array(eventCount)];
  let [step, stepFirstCell] = [-1, 0];
  for (const [window, { firstEvent, endEvent }] of windows.entries()) {
    const cellOf = (node: number) => {
      if (latest[node] < stepFirstCell) {
        latest[node] = made.nodes.push(node) - 1;
        made.steps.push(step);
        made.windows.push(window);
      }
      return latest[node];
    };
    for (let event = firstEvent; event < endEvent; event++) {
      if (clock[step + 1]?.firstEvent === event)
        [step, stepFirstCell] = [step + 1, made.nodes.length];
      sources[event] = cellOf(events.sources[event]);
      targets[event] = cellOf(events.targets[event]);
    }
  }

  const { starts: offsets, nodes: order } = membersOf({
    labels: Int32Array.from(made.nodes),
    count: nodeCount,
  });
  const byStep = new Int32Array(order.length);
  for (let cell = 0; cell < order.length; cell++) byStep[order[cell]] = cell;
  const meetings = {
    sources: lookUp(byStep, sources),
    targets: lookUp(byStep, targets),
    weights,
    nodeCount: order.length,
    eventCount,
  };
  const counted = staticGraph(meetings, 'count');
  const ties = atOnce(
    reweigh(counted, (count) => (count === 1 ? 1 : Math.log1p(count) / Math.LN2)),
  );
  const nodes = lookUp(made.nodes, order);
  return {
    stepCount: clock.length,
    clock,
    offsets,
    nodes,
    steps: lookUp(made.steps, order),
    windows: lookUp(made.windows, order),
    byStep,
    ties,
    counts: counted.weights,
    shares: shareTies(offsets, nodes, ties, counted.weights),
  };
}
