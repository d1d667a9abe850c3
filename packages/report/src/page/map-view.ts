import { chip } from '../buttons.ts';
import { html } from '../markup.ts';
import { clusterShape, colourClass } from '../palette.ts';
import type { Nodes } from './nodes.ts';

/** What the reader has chosen. −1 is none. */
export interface Selection {
  node: number;
  cluster: number;
  window: number;
}

const MOST_HEIGHT = 520;
const REACH = 12;

/** The map's canvas, with a label over each cluster. */
export class MapView {
  readonly #frame: HTMLElement;
  readonly #canvas: HTMLCanvasElement;
  readonly #nodes: Nodes;
  readonly #selection: Selection;
  #scale = 1;

  constructor(frame: HTMLElement, nodes: Nodes, selection: Selection) {
    this.#frame = frame;
    this.#canvas = frame.firstElementChild as HTMLCanvasElement;
    this.#nodes = nodes;
    this.#selection = selection;
    const { width, height, labels } = nodes.map;
    frame.style.maxWidth = `${(MOST_HEIGHT * width) / height}px`;
    frame.style.aspectRatio = `${width} / ${height}`;
    const placed = labels.map(
      ({ cluster, x, y }) =>
        html`<span data-cluster="${cluster}" style="left:${(100 * x) / width}%;top:${(100 * y) / height}%">${chip(cluster)}</span>`,
    );
    frame.insertAdjacentHTML('beforeend', html`${placed}`.text);
  }

  #clusterOf(node: number): number {
    const { isTimeline, home, paths, periods, positions } = this.#nodes;
    if (positions[2 * node] < 0) return -1;
    return isTimeline ? paths[node * periods.length + this.#selection.window] : home[node];
  }

  /** The node under the pointer, or −1. */
  nodeAt({ offsetX, offsetY }: MouseEvent): number {
    const { ids, positions } = this.#nodes;
    let [nearest, least] = [-1, REACH * REACH];
    for (let node = 0; node < ids.length; node++) {
      const dx = positions[2 * node] * this.#scale - offsetX;
      const dy = positions[2 * node + 1] * this.#scale - offsetY;
      if (dx * dx + dy * dy < least && this.#clusterOf(node) >= 0) {
        [nearest, least] = [node, dx * dx + dy * dy];
      }
    }
    return nearest;
  }

  #colourOf(className: string): string {
    this.#canvas.className = className;
    return getComputedStyle(this.#canvas).color;
  }

  draw(): void {
    const { ids, positions, map } = this.#nodes;
    const { clientWidth, clientHeight } = this.#frame;
    this.#canvas.width = clientWidth * devicePixelRatio;
    this.#canvas.height = clientHeight * devicePixelRatio;
    this.#scale = clientWidth / map.width;
    const pen = this.#canvas.getContext('2d') as CanvasRenderingContext2D;
    const pixels = this.#scale * devicePixelRatio;
    const roomPerNode = Math.sqrt((clientWidth * clientHeight) / ids.length);
    const radius = devicePixelRatio * Math.max(0.8, Math.min(6, 0.19 * roomPerNode));
    const moveTo = (node: number, size: number) =>
      pen.setTransform(
        size,
        0,
        0,
        size,
        positions[2 * node] * pixels,
        positions[2 * node + 1] * pixels,
      );

    const members: number[][] = [];
    for (let node = 0; node < ids.length; node++) {
      const cluster = this.#clusterOf(node);
      if (cluster < 0) continue;
      members[cluster] ??= [];
      members[cluster].push(node);
    }
    const { node: chosen, cluster: picked } = this.#selection;
    members.forEach((nodes, cluster) => {
      const shape = new Path2D(clusterShape(cluster));
      pen.fillStyle = this.#colourOf(colourClass(cluster));
      pen.globalAlpha = picked < 0 || picked === cluster ? 0.8 : 0.1;
      for (const node of nodes) {
        moveTo(node, radius);
        pen.fill(shape);
      }
    });
    if (chosen < 0 || positions[2 * chosen] < 0) return;
    moveTo(chosen, devicePixelRatio);
    pen.globalAlpha = 1;
    pen.strokeStyle = this.#colourOf('');
    pen.lineWidth = 2.5;
    pen.arc(0, 0, 10, 0, 2 * Math.PI);
    pen.stroke();
  }
}
