import type { VNode } from 'preact';
import { INK, LINE, type Scene } from './scene.ts';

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
