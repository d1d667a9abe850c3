import { adjacencyOf, type Links, renumber, sliceLinks, type WindowLinks } from './links.ts';
import type { Presence } from './windows.ts';

/** A step of the model's own time, with the links from `firstLink` to `endLink` − 1. */
export interface Slice {
  readonly firstLink: number;
  endLink: number;
}

/** Thinner windows are pooled: each costs as much as a full one, and says too little alone. */
const LEAST_LINKS_PER_NODE = 1 / 3;
/** Between these, the time of an event within its window helps to say when a node moved. */
const THIRDS_FROM_WEIGHT = 1.5;
const THIRDS_UP_TO_WEIGHT = 10;

/** Turns one window after another into slices: three for a window, one, or one for several. */
export class Slicer {
  readonly slices: Slice[] = [];
  /** For each window, the slices that it covers. */
  readonly spans: { first: number; middle: number; last: number }[] = [];
  readonly #links: WindowLinks;
  /** The change in the number of listed nodes at each window. */
  readonly #arrivals: Int32Array;
  #nodeCount = 0;
  #isPooling = false;

  constructor(links: WindowLinks, { first, last }: Presence) {
    this.#links = links;
    this.#arrivals = new Int32Array(Math.ceil(links.bounds.length / 3));
    first.forEach((window, node) => {
      if (window > last[node]) return;
      this.#arrivals[window]++;
      this.#arrivals[last[node] + 1]--;
    });
  }

  addWindow(): void {
    const window = this.spans.length;
    const bounds = [...this.#links.bounds.subarray(3 * window, 3 * window + 4)];
    const [firstLink, endLink] = [bounds[0], bounds[3]];
    this.#nodeCount += this.#arrivals[window];
    const isThin = (from: number) => endLink - from < LEAST_LINKS_PER_NODE * this.#nodeCount;
    const thirds = [0, 1, 2].map((i) => ({ firstLink: bounds[i], endLink: bounds[i + 1] }));
    const weights = this.#links.weights.subarray(firstLink, endLink);
    const weightPerNode = weights.reduce((sum, weight) => sum + weight, 0) / this.#nodeCount;
    const inThirds =
      weightPerNode >= THIRDS_FROM_WEIGHT &&
      weightPerNode <= THIRDS_UP_TO_WEIGHT &&
      thirds.every((third) => 6 * (third.endLink - third.firstLink) >= weights.length);

    const open = this.slices.at(-1);
    if (open && (firstLink === endLink || (this.#isPooling && isThin(firstLink)))) {
      open.endLink = endLink;
      this.#isPooling &&= isThin(open.firstLink);
    } else {
      this.slices.push(...(inThirds ? thirds : [{ firstLink, endLink }]));
      this.#isPooling = isThin(firstLink);
    }
    const last = this.slices.length - 1;
    const reach = inThirds && this.slices[last] !== open ? 1 : 0;
    this.spans.push({ first: last - 2 * reach, middle: last - reach, last });
  }
}

/** The links of a run of slices, among the nodes that have any. Slices count from 0 again. */
export interface SlicedGraph extends Links {
  /** Each node's number in the whole graph. */
  readonly nodes: Int32Array;
  readonly sliceCount: number;
  /** The links of slice `s` run from `bounds[s]` up to `bounds[s + 1]`. */
  readonly bounds: Int32Array;
  /** For each node, the first and the last slice in which it has a label. */
  readonly first: Int32Array;
  readonly last: Int32Array;
  /** Node `n` has the link ends from `starts[n]` up to `starts[n + 1]`, in time order. */
  readonly ends: {
    readonly starts: Int32Array;
    readonly neighbours: Int32Array;
    readonly weights: Float32Array;
    readonly slices: Int32Array;
  };
}

/** For each slice, each node's community, or −1 outside its span. */
export type Labels = Int32Array[];

/** The slicer's slices from `from` on. Nodes are numbered as they appear, so later ones leave no trace. */
export function sliceGraph(
  all: Links,
  { slices, spans }: Slicer,
  presence: Presence,
  from: number,
): SlicedGraph {
  const offset = slices[from].firstLink;
  const bounds = Int32Array.of(0, ...slices.slice(from).map(({ endLink }) => endLink - offset));
  const sliceCount = slices.length - from;
  const links = renumber(
    sliceLinks(all, offset, offset + bounds[sliceCount]),
    new Int32Array(presence.first.length),
  );
  const sliceOf = new Int32Array(bounds[sliceCount]);
  for (let slice = 0; slice < sliceCount; slice++) {
    sliceOf.fill(slice, bounds[slice], bounds[slice + 1]);
  }
  const { links: positions, ...ends } = adjacencyOf(links, links.nodes.length);
  const lastWindow = (node: number) => Math.min(presence.last[node], spans.length - 1);
  return {
    ...links,
    sliceCount,
    bounds,
    first: links.nodes.map((node) => Math.max(0, spans[presence.first[node]].first - from)),
    last: links.nodes.map((node) => spans[lastWindow(node)].last - from),
    ends: { ...ends, slices: positions.map((link) => sliceOf[link]) },
  };
}
