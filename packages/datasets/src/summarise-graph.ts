import type { TemporalGraph } from '@driftgraph/temporal-graph';

export interface GraphSummary {
  readonly nodes: number;
  /** Self-loops and repeats included. */
  readonly events: number;
  /** The number of different times. */
  readonly timestamps: number;
  readonly start: number;
  readonly end: number;
  readonly directed: boolean;
  readonly eventFeatures: number;
  readonly selfLoops: number;
  /** Events with the source, the target and the time of another before them. */
  readonly repeats: number;
  /** Connected parts, whatever the events' direction. A node with no events is one. */
  readonly parts: number;
  readonly largestPart: number;
}

/** The size of each connected part, by union-find. */
function partSizes({ nodeCount, sources, targets }: TemporalGraph): Int32Array {
  const parents = Int32Array.from({ length: nodeCount }, (_, node) => node);
  const sizes = new Int32Array(nodeCount).fill(1);
  const rootOf = (start: number) => {
    let node = start;
    for (; parents[node] !== node; node = parents[node]) parents[node] = parents[parents[node]];
    return node;
  };
  for (let event = 0; event < sources.length; event++) {
    const one = rootOf(sources[event]);
    const other = rootOf(targets[event]);
    if (one === other) continue;
    const larger = sizes[one] >= sizes[other] ? one : other;
    parents[one + other - larger] = larger;
    sizes[larger] = sizes[one] + sizes[other];
  }
  return sizes.filter((_, node) => parents[node] === node);
}

/** The figures that show whether a file was read as meant. */
export function summariseGraph(graph: TemporalGraph): GraphSummary {
  const { sources, targets, times } = graph;
  let [selfLoops, repeats] = [0, 0];
  for (let event = 0; event < graph.eventCount; event++) {
    if (sources[event] === targets[event]) selfLoops++;
    if (event === 0 || times[event] !== times[event - 1]) continue;
    if (sources[event] === sources[event - 1] && targets[event] === targets[event - 1]) repeats++;
  }
  const sizes = partSizes(graph);
  return {
    nodes: graph.nodeCount,
    events: graph.eventCount,
    timestamps: graph.countTimestamps(),
    start: graph.start,
    end: graph.end,
    directed: graph.directed,
    eventFeatures: graph.eventFeatures?.columns ?? 0,
    selfLoops,
    repeats,
    parts: sizes.length,
    largestPart: sizes.reduce((a, b) => Math.max(a, b), 0),
  };
}
