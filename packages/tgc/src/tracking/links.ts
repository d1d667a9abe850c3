import { deriveSeed } from '@driftgraph/core';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import type { Window } from './windows.ts';

/** Undirected, weighted pairs of different nodes. */
export interface Links {
  readonly sources: Int32Array;
  readonly targets: Int32Array;
  readonly weights: Float32Array;
}

export const sliceLinks = (links: Links, from: number, to: number): Links => ({
  sources: links.sources.subarray(from, to),
  targets: links.targets.subarray(from, to),
  weights: links.weights.subarray(from, to),
});

export const createLinks = (count: number): Links => ({
  sources: new Int32Array(count),
  targets: new Int32Array(count),
  weights: new Float32Array(count),
});

/** One link for each pair that meets in the window. Returns them with their mean times. */
function mergeRepeats(graph: TemporalGraph, { firstEvent, endEvent }: Window) {
  const links = createLinks(endEvent - firstEvent);
  const { sources, targets, weights } = links;
  const times = new Float64Array(sources.length);
  const mask = 2 ** Math.ceil(Math.log2(2 * sources.length + 1)) - 1;
  const table = new Int32Array(mask + 1).fill(-1);
  let [count, events, total] = [0, 0, 0];
  for (let event = firstEvent; event < endEvent; event++) {
    const low = Math.min(graph.sources[event], graph.targets[event]);
    const high = Math.max(graph.sources[event], graph.targets[event]);
    const weight = graph.weights?.[event] ?? 1;
    if (low === high || weight === 0) continue;
    let slot = deriveSeed(low, high) & mask;
    while (table[slot] >= 0 && (sources[table[slot]] !== low || targets[table[slot]] !== high)) {
      slot = (slot + 1) & mask;
    }
    if (table[slot] < 0) table[slot] = count++;
    const link = table[slot];
    sources[link] = low;
    targets[link] = high;
    weights[link] += weight;
    times[link] += (graph.times[event] - times[link]) * Math.min(1, weight / weights[link]);
    events++;
    total += weight;
  }
  // A pair's tenth meeting says much less about communities than its first.
  for (let link = 0; link < count; link++) {
    weights[link] = Math.log2(1 + (weights[link] * events) / total);
  }
  return { ...sliceLinks(links, 0, count), times };
}

export interface WindowLinks extends Links {
  /** The links of third `t` of window `w` run from `bounds[3w + t]` up to the next bound. */
  readonly bounds: Int32Array;
}

/** The links of every window, in time order by thirds of a window. */
export function linkWindows(graph: TemporalGraph, windows: Window[]): WindowLinks {
  const all = createLinks(graph.eventCount);
  const bounds = new Int32Array(3 * windows.length + 1);
  let count = 0;
  windows.forEach((window, index) => {
    const { sources, targets, weights, times } = mergeRepeats(graph, window);
    const length = (window.end - window.start) / 3 || 1;
    for (let third = 0; third < 3; third++) {
      for (let link = 0; link < sources.length; link++) {
        const position = Math.floor((times[link] - window.start) / length);
        if (Math.max(0, Math.min(2, position)) !== third) continue;
        all.sources[count] = sources[link];
        all.targets[count] = targets[link];
        all.weights[count++] = weights[link];
      }
      bounds[3 * index + third + 1] = count;
    }
  });
  return { ...sliceLinks(all, 0, count), bounds };
}

/** Each node's links, in their order: those from `starts[node]` up to `starts[node + 1]`. */
export interface Adjacency {
  readonly starts: Int32Array;
  readonly neighbours: Int32Array;
  readonly weights: Float32Array;
  /** The position of each in the list of links. */
  readonly links: Int32Array;
}

export function adjacencyOf({ sources, targets, weights }: Links, nodeCount: number): Adjacency {
  const starts = new Int32Array(nodeCount + 1);
  for (let link = 0; link < sources.length; link++) {
    starts[sources[link] + 1]++;
    starts[targets[link] + 1]++;
  }
  for (let node = 0; node < nodeCount; node++) starts[node + 1] += starts[node];
  const next = starts.slice();
  const ends = createLinks(2 * sources.length);
  const add = (node: number, neighbour: number, link: number) => {
    ends.sources[next[node]] = link;
    ends.targets[next[node]] = neighbour;
    ends.weights[next[node]++] = weights[link];
  };
  for (let link = 0; link < sources.length; link++) {
    add(sources[link], targets[link], link);
    add(targets[link], sources[link], link);
  }
  return { starts, neighbours: ends.targets, weights: ends.weights, links: ends.sources };
}

/** The same links among nodes numbered in the order in which they appear, and the old numbers. */
export function renumber(links: Links, scratch: Int32Array): Links & { nodes: Int32Array } {
  const nodes: number[] = [];
  const numberOf = (node: number) => {
    // `scratch` need not be cleared: a stale entry fails this test.
    if (nodes[scratch[node]] !== node) scratch[node] = nodes.push(node) - 1;
    return scratch[node];
  };
  const [sources, targets] = [links.sources.slice(), links.targets.slice()];
  for (let link = 0; link < sources.length; link++) {
    sources[link] = numberOf(sources[link]);
    targets[link] = numberOf(targets[link]);
  }
  return { sources, targets, weights: links.weights, nodes: Int32Array.from(nodes) };
}
