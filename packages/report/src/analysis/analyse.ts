import type { Events, Report, Timeline } from '../report.ts';
import { type Summaries, summariseClusters } from './cluster-summaries.ts';
import { mapNodes, type NodeMap } from './node-map.ts';
import { contactProfiles, homeClusters, mainContacts } from './node-paths.ts';
import { type Period, periodsOf } from './periods.ts';

/** Everything that the sections about clusters draw from. */
export interface Analysis extends Summaries {
  readonly graph: Events;
  readonly dates: boolean;
  readonly periods: readonly Period[];
  /** Only for a timeline. */
  readonly changes?: Timeline['changes'];
  readonly confidence?: ArrayLike<number>;
  readonly eventCounts: Int32Array;
  /** The nodes that can be seen and searched: all, or the most active. */
  readonly listed: Int32Array;
  /** Each node's cluster, or the one in which it stays longest. */
  readonly home: Int32Array;
  /** For each period, each node's cluster or, where that is fixed, its main contact. */
  readonly paths: readonly Int32Array[];
  readonly map: NodeMap;
}

const MOST_LISTED = 150_000;
const MOST_PATH_STEPS = 8_000_000;

function mostActive(eventCounts: Int32Array, limit: number): Int32Array {
  const nodes = eventCounts.map((_, node) => node);
  if (nodes.length <= limit) return nodes;
  const least = eventCounts.toSorted()[nodes.length - limit];
  let ties = limit - eventCounts.filter((count) => count > least).length;
  return nodes.filter(
    (node) => eventCounts[node] > least || (eventCounts[node] === least && ties-- > 0),
  );
}

export function analyse(clustering: NonNullable<Report['clustering']>): Analysis {
  const { graph, result, dates = false } = clustering;
  const periods = periodsOf(graph, result, dates);
  const summaries = summariseClusters(graph, periods);
  const { slotOf, shown } = summaries;
  const eventCounts = new Int32Array(graph.ids.length);
  for (let event = 0; event < graph.times.length; event++) {
    eventCounts[graph.sources[event]]++;
    if (graph.targets[event] !== graph.sources[event]) eventCounts[graph.targets[event]]++;
  }
  const listed = mostActive(
    eventCounts,
    Math.min(MOST_LISTED, Math.ceil(MOST_PATH_STEPS / periods.length)),
  );
  const fixed = 'windows' in result ? undefined : result;
  const home = fixed?.assignments ?? homeClusters(periods, slotOf.length);
  const points = fixed?.embeddings ?? contactProfiles(graph, periods, slotOf, shown.length);
  return {
    ...summaries,
    graph,
    dates,
    periods,
    changes: 'windows' in result ? result.changes : undefined,
    confidence: fixed?.confidence,
    eventCounts,
    listed,
    home,
    paths: fixed
      ? mainContacts(graph, periods, slotOf.length)
      : periods.map(({ assignments }) => assignments),
    map: mapNodes(
      points,
      listed,
      (node) => slotOf[home[node]],
      shown.map(({ size }) => size),
    ),
  };
}
