import type { Random } from '@driftgraph/core';
import type { Work } from '@driftgraph/core/internal';
import {
  connectedComponents,
  type StaticGraph,
  staticGraph,
  type TemporalGraph,
} from '@driftgraph/temporal-graph';
import { findBlocks } from '../blocks/faint-blocks.ts';
import { compact, lookUp, oneBlock, type Partition, parentsOf } from '../blocks/partition.ts';
import { guessAmong } from '../blocks/posteriors.ts';
import { mergeDown } from '../blocks/resize.ts';
import { type Cells, cellsOf } from './cells.ts';
import { type CellFit, fitCells } from './fit-cells.ts';
import { countFlows } from './flows.ts';
import { followCells } from './follow-cells.ts';
import { keepIds } from './keep-ids.ts';
import { countClusters, type TrackingOptions } from './smooth.ts';
import type { Window, WindowResult } from './window.ts';

/** What the latest fit made of the recent past. It may differ from what was reported at the time. */
export interface Memory {
  readonly idCount: number;
  /** The window of that fit. */
  readonly lastFit: number;
  /** The first window of each of its steps, and each node's community at the end of the step, or −1. */
  readonly stepStarts: readonly number[];
  readonly steps: readonly Int32Array[];
}

type Membership = Pick<WindowResult, 'assignments' | 'confidence'>;

/** The events of some windows. Nodes are numbered as they appear, so that later events leave no trace. */
function recentLog(graph: TemporalGraph, windows: readonly Window[]) {
  const [from, to] = [windows[0].firstEvent, windows[windows.length - 1].endEvent];
  const ends = new Int32Array(2 * (to - from));
  for (let event = from; event < to; event++) {
    ends[2 * (event - from)] = graph.sources[event];
    ends[2 * (event - from) + 1] = graph.targets[event];
  }
  const local = compact(ends);
  const [sources, targets] = [0, 1].map((side) =>
    new Int32Array(to - from).map((_, event) => local.labels[2 * event + side]),
  );
  return {
    events: {
      sources,
      targets,
      times: graph.times.subarray(from, to),
      weights: graph.weights?.subarray(from, to),
      nodeCount: local.count,
    },
    nodes: parentsOf(local, { labels: ends, count: graph.nodeCount }).labels,
    windows: windows.map((window) => ({
      ...window,
      firstEvent: window.firstEvent - from,
      endEvent: window.endEvent - from,
    })),
  };
}

/** Each cell begins as the latest fit left it, or else as its node stands now. */
function startingIds(
  cells: Cells,
  nodes: Int32Array,
  first: number,
  memory: Memory,
  carried: Int32Array,
): Int32Array {
  const remembered = cells.clock.map(
    ({ window: start }) =>
      memory.steps[memory.stepStarts.findLastIndex((window) => window <= first + start)],
  );
  return cells.nodes.map((local, cell) => {
    const id = (remembered[cells.steps[cell]] ?? memory.steps[0])?.[nodes[local]];
    // A node that came in late events has never been listed.
    return id >= 0 ? id : Math.max(carried[nodes[local]], 0);
  });
}

/** Where most of a community that has no cell left in the last step went, if it merged or was a wrong guess. */
function heirsOf(
  carried: Int32Array,
  latest: Int32Array,
  isAlive: Set<number>,
): Map<number, number> {
  const flows = countFlows(carried, latest).filter(
    ({ from, to, nodes, fromTotal }) => !isAlive.has(from) && from !== to && 2 * nodes > fromTotal,
  );
  return new Map(flows.map(({ from, to }) => [from, to]));
}

/** Nodes with no path to most of their community are in it only as a guess, however well they agree with each other. */
function doubtStrays(
  { assignments, confidence }: Membership,
  pairs: StaticGraph,
  nodes: Int32Array,
): void {
  const [ids, parts] = [lookUp(assignments, nodes), connectedComponents(pairs)];
  const homes = new Map(
    countFlows(ids, parts)
      .sort((a, b) => a.nodes - b.nodes)
      .map(({ from, to }) => [from, to]),
  );
  const guess = guessAmong(countClusters(assignments));
  for (const [local, node] of nodes.entries()) {
    if (homes.get(ids[local]) !== parts[local])
      confidence[node] = Math.min(confidence[node], guess);
  }
}

/** Fits windows `first` to `last`, going on from `memory`. `arrivals` has the nodes whose change the times bear out. */
export function* refitRecent(
  graph: TemporalGraph,
  allWindows: readonly Window[],
  first: number,
  last: number,
  carried: Membership,
  memory: Memory,
  { mostClusters, passes }: TrackingOptions,
  random: Random,
): Work<Membership & { memory: Memory; arrivals: Map<number, number> }> {
  const { events, nodes, windows } = recentLog(graph, allWindows.slice(first, last + 1));
  const cells = cellsOf(events, windows);

  const pairs = staticGraph({ ...events, eventCount: events.sources.length });

  function* searchAfresh(most: number): Work<Partition> {
    const whole = oneBlock(nodes.length);
    const found = yield* mergeDown(pairs, (yield* findBlocks(pairs, random)) ?? whole, whole, most);
    const named = keepIds(
      { labels: lookUp(carried.assignments, nodes), count: memory.idCount },
      found,
    );
    return { labels: lookUp(named.labels, cells.nodes), count: named.count };
  }

  function* attempt({ labels: known, count }: Partition, splits: 'latest' | 'none') {
    const start = compact(known);
    const ids = [...parentsOf(start, { labels: known, count }).labels];
    const fit: CellFit = yield* fitCells(cells, start, { rounds: 1, passes, splits }, random);
    let idCount = count;
    for (const label of fit.labels) ids[label] ??= idCount++;
    const cellIds = lookUp(ids, fit.labels);

    const steps: Int32Array[] = [];
    const starts = [...new Set(cells.clock.map(({ window }) => window))];
    let window = 0;
    let current: Int32Array = new Int32Array();
    for (current of followCells(cells, fit, windows.length)) {
      if (++window < (starts[steps.length + 1] ?? windows.length)) continue;
      const step = new Int32Array(graph.nodeCount).fill(-1);
      for (const [local, cell] of current.entries())
        if (cell >= 0) step[nodes[local]] = cellIds[cell];
      steps.push(step);
    }

    const [assignments, confidence] = [carried.assignments.slice(), carried.confidence.slice()];
    const arrivals = new Map<number, number>();
    const latest = new Int32Array(graph.nodeCount).fill(-1);
    for (const [local, node] of nodes.entries()) {
      let cell = current[local];
      const [id, share] = [cellIds[cell], fit.certainty.labels[cell]];
      const isActive = first + cells.windows[cell] > memory.lastFit;
      while (cell > cells.offsets[local] && cellIds[cell - 1] === id) cell--;
      const isChange =
        cell > cells.offsets[local] && cellIds[cell - 1] === carried.assignments[node];
      if (isChange && !isActive) continue;
      [assignments[node], latest[node], confidence[node]] = [id, id, share];
      if (isChange) arrivals.set(node, fit.certainty.arrivals[cell]);
    }
    // The silent go with their community.
    const heirs = heirsOf(carried.assignments, latest, new Set(latest));
    const merged = new Set([...arrivals.keys()].map((node) => carried.assignments[node]));
    for (const [node, id] of carried.assignments.entries()) {
      if (latest[node] >= 0 || !heirs.has(id)) continue;
      assignments[node] = heirs.get(id) as number;
      if (merged.has(id)) arrivals.set(node, 0);
    }
    const stepStarts = starts.map((start) => first + start);
    return {
      assignments,
      confidence,
      arrivals,
      memory: { idCount, lastFit: last, stepStarts, steps },
    };
  }

  const remembered = {
    labels: startingIds(cells, nodes, first, memory, carried.assignments),
    count: memory.idCount,
  };
  // While the whole log is in view, a new search loses nothing, and owes nothing to early guesses.
  const fits = ({ assignments }: Membership) => countClusters(assignments) <= mostClusters;
  let found = yield* attempt(first === 0 ? yield* searchAfresh(Infinity) : remembered, 'latest');
  if (!fits(found)) found = yield* attempt(yield* searchAfresh(mostClusters), 'none');
  if (!fits(found)) found = yield* attempt(remembered, 'none');
  doubtStrays(found, pairs, nodes);
  return found;
}
