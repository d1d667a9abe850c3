import type { VNode } from 'preact';
import type { Scene } from './scene.ts';

/** Dark on a light halo, so that the map needs no repainting for another theme or for print. */
const [INK, HALO, LINE] = ['#1b2230', '#ffffffd9', '#667085'];
/** Below this radius a square looks the same as a circle, and is many times quicker. */
const LEAST_ROUND = 2.5;

export function paintCanvas(context: CanvasRenderingContext2D, scene: Scene): void {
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

export function SceneAsSvg(props: { scene: Scene; width: number; height: number }): VNode {
  const { discs, dots, dotRadius, lines, rings, labels } = props.scene;
  const at = (x: number, y: number) => ({ cx: x.toFixed(1), cy: y.toFixed(1) });
  return (
    <svg width={props.width} height={props.height} role="presentation">
      {discs.map(({ x, y, r, colour, opacity }) => (
        <circle {...at(x, y)} r={r.toFixed(1)} fill={colour} opacity={opacity} />
      ))}
      {dots.map(({ colour, spots }) => (
        <g fill={colour}>
          {spots.map(({ x, y }) => (
            <circle {...at(x, y)} r={dotRadius.toFixed(1)} />
          ))}
        </g>
      ))}
      {lines.map(({ from, to, width }) => (
        <line x1={from.x} y1={from.y} x2={to.x} y2={to.y} stroke={LINE} stroke-width={width} />
      ))}
      {rings.map(({ x, y, r }) => (
        <circle {...at(x, y)} r={r} fill="none" stroke={INK} stroke-width={2.5} />
      ))}
      <g
        text-anchor="middle"
        fill={INK}
        stroke="#fff"
        stroke-width={3}
        stroke-linejoin="round"
        paint-order="stroke"
      >
        {labels.map(({ x, y, text, community }) => (
          <text x={x} y={y + 4} font-weight={community === undefined ? 400 : 600}>
            {text}
          </text>
        ))}
      </g>
    </svg>
  );
}
