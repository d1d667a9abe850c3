import { deriveSeed } from '@driftgraph/core';
import { carryOver } from './carry.ts';
import { Search } from './search.ts';
import { type Labels, type SlicedGraph, Slicer, sliceGraph } from './slices.ts';
import { type TrackingTask, widen } from './smoothing.ts';

/** The recent slices are fitted again for each window: at most this many, and fewer if dense. */
const MOST_SLICES = 18;
const LEAST_SLICES = 3;
const ENOUGH_LINKS_PER_NODE = 25;
/** Fresh starts compete with the running fit whenever this share of its links is new. */
const NEWS_FOR_RESTART = 0.3;

/** For a thin window, which only adds to the last slice. */
const POOLED_VOTING_SWEEPS = 3;

interface Fit {
  readonly graph: SlicedGraph;
  readonly firstSlice: number;
  readonly labels: Labels;
}

function firstRecentSlice({ slices }: Slicer, nodeCount: number): number {
  const { endLink } = slices[slices.length - 1];
  let first = Math.max(0, slices.length - LEAST_SLICES);
  const isEnough = () => endLink - slices[first].firstLink >= ENOUGH_LINKS_PER_NODE * nodeCount;
  while (first > 0 && slices.length - first < MOST_SLICES && !isEnough()) first--;
  return first;
}

/** The labels of the fit before, on the nodes and slices of this one. */
function resume(earlier: Fit, graph: SlicedGraph, firstSlice: number, nodeCount: number): Labels {
  const { nodes, first, sliceCount } = graph;
  const earlierNumber = widen(
    earlier.graph,
    Int32Array.from(earlier.graph.nodes.keys()),
    nodeCount,
  );
  return Array.from({ length: sliceCount }, (_, slice) => {
    const index = Math.max(0, slice + firstSlice - earlier.firstSlice);
    const known = earlier.labels[Math.min(index, earlier.labels.length - 1)];
    const partition = nodes.map((node, i) =>
      first[i] <= slice && earlierNumber[node] >= 0 ? known[earlierNumber[node]] : -1,
    );
    return carryOver(partition, undefined, (node) => first[node] <= slice);
  });
}

/** Each window's communities from the events up to its end. Nothing here reads a later link. */
export async function* filterWindows(task: TrackingTask): AsyncGenerator<Int32Array> {
  const { links, presence, windowCount } = task;
  const nodeCount = presence.first.length;
  const slicer = new Slicer(links, presence);
  let fit: Fit | undefined;
  let [linksAtRestart, sliceCount] = [0, 0];
  for (let window = 0; window < windowCount; window++) {
    slicer.addWindow();
    const linkCount = links.bounds[3 * window + 3];
    if (linkCount === links.bounds[3 * window]) {
      yield new Int32Array(nodeCount).fill(-1);
      continue;
    }
    const seen = presence.first.reduce((count, first) => count + (first <= window ? 1 : 0), 0);
    const firstSlice = firstRecentSlice(slicer, seen);
    const graph = sliceGraph(links, slicer, presence, firstSlice);

    const search = new Search(graph, {
      ...task,
      seed: deriveSeed(task.seed, window) >>> 0,
      pause: () => task.pause(window / windowCount),
    });

    const isRestart = linkCount - linksAtRestart >= NEWS_FOR_RESTART * graph.sources.length;
    const isPooled = !isRestart && slicer.slices.length === sliceCount;
    let labels = fit && resume(fit, graph, firstSlice, nodeCount);
    if (labels && !isPooled) labels = await search.settle(labels);
    if (!labels || isRestart) {
      labels = await search.start(labels);
      linksAtRestart = linkCount;
    }
    if (!isPooled) labels = await search.restructure(labels);
    const middle = slicer.spans[window].middle - firstSlice;
    const sweeps = isPooled ? Math.min(POOLED_VOTING_SWEEPS, task.epochs) : task.epochs;
    const [partition] = await search.vote(labels, [middle], sweeps);
    fit = { graph, firstSlice, labels };
    sliceCount = slicer.slices.length;
    yield widen(graph, partition, nodeCount);
  }
}
