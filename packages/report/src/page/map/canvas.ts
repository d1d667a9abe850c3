import { sum } from 'd3-array';
import type { ZoomTransform } from 'd3-zoom';
import { INK, LINE, type Scene } from './scene.ts';

const HALO = '#ffffffd9';
/** More marks than this take longer than a frame to paint. */
const MOST_LIVE_MARKS = 4000;
const MILLISECONDS_OF_REST = 80;
/** Below this radius a square looks the same as a circle, and is many times quicker. */
const LEAST_ROUND = 2.5;

function paintScene(context: CanvasRenderingContext2D, scene: Scene): void {
  const trace = (x: number, y: number, r: number) => {
    context.beginPath();
    context.arc(x, y, r, 0, 2 * Math.PI);
  };
  const fill = (x: number, y: number, r: number) => {
    if (r < LEAST_ROUND) return context.fillRect(x - 0.9 * r, y - 0.9 * r, 1.8 * r, 1.8 * r);
    trace(x, y, r);
    context.fill();
  };
  for (const { x, y, r, colour, opacity } of scene.discs) {
    context.fillStyle = colour;
    context.globalAlpha = opacity;
    fill(x, y, r);
  }
  context.globalAlpha = 1;
  for (const { colour, spots } of scene.dots) {
    context.fillStyle = colour;
    for (const { x, y } of spots) fill(x, y, scene.dotRadius);
  }
  context.strokeStyle = LINE;
  for (const { from, to, width } of scene.lines) {
    context.lineWidth = width;
    context.stroke(new Path2D(`M${from.x} ${from.y}L${to.x} ${to.y}`));
  }
  for (const { x, y, r } of scene.rings) {
    trace(x, y, r);
    for (const [strokeStyle, lineWidth] of [
      [HALO, 5],
      [INK, 2.5],
    ]) {
      Object.assign(context, { strokeStyle, lineWidth }).stroke();
    }
  }
  const text = {
    textAlign: 'center',
    lineJoin: 'round',
    lineWidth: 3.5,
    strokeStyle: HALO,
    fillStyle: INK,
  };
  Object.assign(context, text);
  for (const { x, y, text, community } of scene.labels) {
    context.font = `${community === undefined ? 400 : 600} 12px system-ui, sans-serif`;
    context.strokeText(text, x, y + 4);
    context.fillText(text, x, y + 4);
  }
}

interface Painter {
  paint(transform: ZoomTransform): void;
  /** For each step of a pan or zoom. A crowded map moves as a picture, and is repainted at rest. */
  follow(transform: ZoomTransform): void;
  stop(): void;
}

/** `width` is the canvas's on the page. */
export function createPainter(
  canvas: HTMLCanvasElement,
  width: number,
  sceneAt: (transform: ZoomTransform) => Scene,
): Painter {
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  const density = canvas.width / width;
  let crowded: { picture: OffscreenCanvas; transform: ZoomTransform } | undefined;
  let [frame, rest] = [0, 0];
  const paint = (transform: ZoomTransform) => {
    const scene = sceneAt(transform);
    context.reset();
    context.scale(density, density);
    paintScene(context, scene);
    crowded = undefined;
    if (scene.discs.length + sum(scene.dots, ({ spots }) => spots.length) > MOST_LIVE_MARKS) {
      crowded = { picture: new OffscreenCanvas(canvas.width, canvas.height), transform };
      crowded.picture.getContext('2d')?.drawImage(canvas, 0, 0);
    }
  };
  const move = (to: ZoomTransform) => {
    if (!crowded) return paint(to);
    const { picture, transform: from } = crowded;
    const k = to.k / from.k;
    context.reset();
    context.setTransform(k, 0, 0, k, density * (to.x - k * from.x), density * (to.y - k * from.y));
    context.drawImage(picture, 0, 0);
    rest = window.setTimeout(() => paint(to), MILLISECONDS_OF_REST);
  };
  const stop = () => {
    cancelAnimationFrame(frame);
    clearTimeout(rest);
  };
  const follow = (transform: ZoomTransform) => {
    stop();
    frame = requestAnimationFrame(() => move(transform));
  };
  return { paint, follow, stop };
}
