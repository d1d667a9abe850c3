import { html } from '../markup.ts';
import { clusterShape, colourClass } from '../palette.ts';
import type { Nodes } from './nodes.ts';
import { OFFSET_STEPS } from './packed-data.ts';

/** What the reader has chosen. −1 is none. */
export interface Selection {
  node: number;
  cluster: number;
  window: number;
}

const MOST_HEIGHT = 520;
/** In pixels, how near to a node the pointer has to be. */
const REACH = 12;

/** The map's canvas, with a label over each cluster. */
export class MapView {
  readonly #frame: HTMLElement;
  readonly #canvas: HTMLCanvasElement;
  readonly #nodes: Nodes;
  readonly #selection: Selection;
  /** x and y in pixels of each node as last drawn, or NaN. */
  readonly #positions: Float32Array;

  constructor(frame: HTMLElement, nodes: Nodes, selection: Selection) {
    this.#frame = frame;
    this.#canvas = frame.firstElementChild as HTMLCanvasElement;
    this.#nodes = nodes;
    this.#selection = selection;
    this.#positions = new Float32Array(2 * nodes.ids.length);
    const { height, discs } = nodes.map;
    frame.style.maxWidth = `${MOST_HEIGHT / height}px`;
    frame.style.aspectRatio = `1 / ${height}`;
    const labels = discs.map(
      ({ cluster, x, y }) =>
        html`<button data-cluster="${cluster}" data-pick="${cluster}" style="left:${100 * x}%;top:${(100 * y) / height}%">${cluster}</button>`,
    );
    frame.insertAdjacentHTML('beforeend', html`${labels}`.text);
  }

  /** The node under the pointer, or −1. */
  nodeAt({ offsetX, offsetY }: MouseEvent): number {
    let [nearest, least] = [-1, REACH ** 2];
    for (let node = 0; node < this.#nodes.ids.length; node++) {
      const square =
        (this.#positions[2 * node] - offsetX) ** 2 + (this.#positions[2 * node + 1] - offsetY) ** 2;
      if (square < least) [nearest, least] = [node, square];
    }
    return nearest;
  }

  /** Finds where each node is in the chosen window. Returns the members of each disc. */
  #place(width: number): number[][] {
    const { isTimeline, home, paths, periods, offsets, map } = this.#nodes;
    const byCluster = new Map(map.discs.map(({ cluster }) => [cluster, [] as number[]]));
    home.forEach((cluster, node) => {
      const now = isTimeline ? paths[node * periods.length + this.#selection.window] : cluster;
      byCluster.get(now)?.push(node);
    });
    this.#positions.fill(Number.NaN);
    return map.discs.map(({ cluster, size, x, y, radius }, index) => {
      const members = byCluster.get(cluster) ?? [];
      const step = (radius * (isTimeline ? Math.sqrt(members.length / size) : 1)) / OFFSET_STEPS;
      for (const node of members) {
        this.#positions[2 * node] = width * (x + step * offsets[2 * node]);
        this.#positions[2 * node + 1] = width * (y + step * offsets[2 * node + 1]);
      }
      this.#frame.children[index + 1].toggleAttribute('hidden', members.length === 0);
      return members;
    });
  }

  #colourOf(className: string): string {
    this.#canvas.className = className;
    return getComputedStyle(this.#canvas).color;
  }

  draw(): void {
    const { clientWidth, clientHeight } = this.#frame;
    const { node: chosen, cluster: picked } = this.#selection;
    const positions = this.#positions;
    const ratio = devicePixelRatio;
    this.#canvas.width = clientWidth * ratio;
    this.#canvas.height = clientHeight * ratio;
    const pen = this.#canvas.getContext('2d') as CanvasRenderingContext2D;
    const moveTo = (node: number, size: number) =>
      pen.setTransform(
        size,
        0,
        0,
        size,
        positions[2 * node] * ratio,
        positions[2 * node + 1] * ratio,
      );

    this.#place(clientWidth).forEach((members, index) => {
      const { cluster, size, radius } = this.#nodes.map.discs[index];
      const markRadius = Math.max(0.7, Math.min(6, (0.5 * radius * clientWidth) / Math.sqrt(size)));
      const shape = new Path2D(clusterShape(cluster));
      pen.fillStyle = this.#colourOf(colourClass(cluster));
      pen.globalAlpha = picked < 0 || picked === cluster ? 0.8 : 0.1;
      for (const node of members) {
        moveTo(node, markRadius * ratio);
        pen.fill(shape);
      }
    });
    if (!Number.isFinite(positions[2 * chosen])) return;
    moveTo(chosen, ratio);
    pen.globalAlpha = 1;
    pen.strokeStyle = this.#colourOf('');
    pen.lineWidth = 2.5;
    pen.arc(0, 0, 10, 0, 2 * Math.PI);
    pen.stroke();
  }
}
