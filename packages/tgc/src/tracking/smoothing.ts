import type { WindowLinks } from './links.ts';
import { Search, type SearchOptions } from './search.ts';
import { type SlicedGraph, Slicer, sliceGraph } from './slices.ts';
import type { Presence } from './windows.ts';

export interface TrackingTask extends Omit<SearchOptions, 'pause'> {
  readonly links: WindowLinks;
  readonly presence: Presence;
  readonly windowCount: number;
  readonly epochs: number;

  /** Reports the share of the work that is done, and lets the event loop turn. */
  readonly pause: (share: number) => Promise<void>;
}

/** From the nodes of a sliced graph to those of the whole. The others get −1. */
export function widen(
  { nodes }: SlicedGraph,
  partition: Int32Array,
  nodeCount: number,
): Int32Array {
  const widened = new Int32Array(nodeCount).fill(-1);
  for (let node = 0; node < nodes.length; node++) widened[nodes[node]] = partition[node];
  return widened;
}

/** Each window's communities in the light of all events, earlier and later. */
export async function* smoothWindows(task: TrackingTask): AsyncGenerator<Int32Array> {
  const { links, presence, windowCount } = task;
  if (links.sources.length === 0) {
    yield* Array.from({ length: windowCount }, () => presence.first.map(() => -1));
    return;
  }
  const slicer = new Slicer(links, presence);
  for (let window = 0; window < windowCount; window++) slicer.addWindow();
  const graph = sliceGraph(links, slicer, presence, 0);
  let done = 0;
  const search = new Search(graph, { ...task, pause: () => task.pause(done) });
  let labels = await search.start();
  done = 0.4;
  labels = await search.restructure(labels);
  done = 0.6;
  const middles = [...new Set(slicer.spans.map(({ middle }) => middle))];
  const partitions = await search.vote(await search.settle(labels), middles, task.epochs);
  for (const { middle } of slicer.spans) {
    yield widen(graph, partitions[middles.indexOf(middle)], presence.first.length);
  }
}
