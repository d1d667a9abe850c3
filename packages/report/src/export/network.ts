import type { Clock } from '../clock.ts';
import { forXml } from '../format.ts';
import type { Clustering, Events, Timeline } from '../report.ts';

export interface Attribute {
  readonly name: string;
  readonly type: 'int' | 'double';
  /** `undefined` where the node has none. */
  readonly valueAt: (node: number) => number | undefined;
}

/** What both formats are written from. */
export interface Network {
  readonly graph: Events;
  readonly clock: Clock;
  readonly attributes: readonly Attribute[];
  /** Only a timeline has them. */
  readonly windows?: Timeline['windows'];
}

/** All events between two nodes, or from one to the other if they have a direction. */
export interface Edge {
  readonly source: number;
  readonly target: number;
  /** In rising order. */
  readonly times: number[];
  weight: number;
}

/** Text for an attribute or an element. A parser would turn a bare tab or line break into a space. */
export const xml = (text: string): string =>
  forXml(text).replace(/[&<>"\t\n\r]/g, (character) => `&#${character.charCodeAt(0)};`);

/** Made source by source, so that they are never all in memory. */
export function* edgesOf(graph: Events): Generator<Edge> {
  const { sources, targets, times, weights, directed } = graph;
  const firstEvent = new Int32Array(graph.ids.length).fill(-1);
  const nextEvent = new Int32Array(times.length);
  for (let event = times.length - 1; event >= 0; event--) {
    const source = directed ? sources[event] : Math.min(sources[event], targets[event]);
    nextEvent[event] = firstEvent[source];
    firstEvent[source] = event;
  }
  for (let source = 0; source < graph.ids.length; source++) {
    const edges = new Map<number, Edge>();
    for (let event = firstEvent[source]; event >= 0; event = nextEvent[event]) {
      const target = sources[event] + targets[event] - source;
      const edge = edges.get(target) ?? { source, target, times: [], weight: 0 };
      edge.times.push(times[event]);
      edge.weight += weights ? weights[event] : 1;
      edges.set(target, edge);
    }
    yield* edges.values();
  }
}

/** A column of communities, in which −1 is none. */
export const clusterAttribute = (name: string, assignments: Int32Array): Attribute => ({
  name,
  type: 'int',
  valueAt: (node) => (assignments[node] < 0 ? undefined : assignments[node]),
});

/** In a timeline, `cluster` is each node's latest. */
export function networkOf(clustering: Clustering): Network {
  const { graph, result } = clustering;
  if ('windows' in result) {
    const { windows } = result;
    const valueAt = (node: number) =>
      windows.findLast(({ assignments }) => assignments[node] >= 0)?.assignments[node];
    return {
      graph,
      clock: clustering,
      windows,
      attributes: [{ name: 'cluster', type: 'int', valueAt }],
    };
  }
  const { assignments, confidence, levels = [] } = result.communities ?? result;
  const attributes = [
    clusterAttribute('cluster', assignments),
    ...levels.map((each, level) => clusterAttribute(`level${level}`, each.assignments)),
  ];
  if (confidence) {
    attributes.push({
      name: 'confidence',
      type: 'double',
      valueAt: (node) => +confidence[node].toFixed(4),
    });
  }
  return { graph, clock: clustering, attributes };
}
