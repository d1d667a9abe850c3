import { extent, max } from 'd3-array';
import { scaleLinear, scaleLog } from 'd3-scale';
import type { VNode } from 'preact';
import { type Clock, formatTime, roundTimes } from '../clock.ts';
import type { Axis } from './chart.ts';

export const CHARACTER_WIDTH = 7;

export interface Tick {
  readonly value: number;
  readonly text: string;
}

/** Places values between two pixels. */
export interface Scale {
  (value: number): number;
  /** About `count` round values. */
  readonly labelled: (count: number) => Tick[];
}

/** Drops what all of some dates end with: the first of the month, and then January. */
function timeTicks([low, high]: number[], count: number, clock: Clock): Tick[] {
  let ticks = roundTimes(low, high, count, clock)
    .filter((value) => value >= low && value <= high)
    .map((value) => ({ value, text: formatTime(value, clock) }));
  while (clock.dates && ticks.length > 1 && ticks.every(({ text }) => text.endsWith('-01'))) {
    ticks = ticks.map(({ value, text }) => ({ value, text: text.slice(0, -3) }));
  }
  return ticks;
}

/** `margin` is the share of the range to leave free beyond the values, except below a zero. */
export function scaleOf(
  values: readonly number[],
  axis: Axis & Clock,
  range: [number, number],
  margin = 0,
): Scale {
  const [low = 1, high = 1] = extent(values);
  const scale = (axis.log ? scaleLog() : scaleLinear()).domain([low, high]);
  if (low === high) scale.domain(axis.log ? [low / 2, 2 * high] : [low - 1, high + 1]);
  else scale.domain([low === 0 ? 0 : scale.invert(-margin), scale.invert(1 + margin)]);
  scale.range(range);
  const labelled = (count: number) => {
    if (axis.hidden) return [];
    if (axis.dates || axis.elapsed) return timeTicks(scale.domain(), count, axis);
    // Years read badly with a comma.
    const format = scale.tickFormat(count, axis.log ? ',~g' : high >= 10_000 ? ',~f' : '~f');
    const areWhole = values.every(Number.isInteger);
    return scale
      .ticks(count)
      .filter((value) => !areWhole || Number.isInteger(value))
      .map((value) => ({ value, text: format(value) }))
      .filter(({ text }) => text !== '');
  };
  return Object.assign((value: number) => Math.round(10 * scale(value)) / 10, { labelled });
}

export const widthOf = (ticks: readonly { text: string }[]): number =>
  CHARACTER_WIDTH * (max(ticks, ({ text }) => text.length) ?? 0);

/** Text about `x` that stays within `width`. */
export function Centred(props: { x: number; y: number; width: number; text: string }): VNode {
  const half = widthOf([props]) / 2;
  return (
    <text
      x={Math.max(half, Math.min(props.x, props.width - half))}
      y={props.y}
      text-anchor="middle"
    >
      {props.text}
    </text>
  );
}

/** Labels under a plot. One that would touch the one before is left out. */
export function BottomTicks(props: {
  ticks: readonly Tick[];
  x: (value: number) => number;
  y: number;
  width: number;
}): VNode {
  const { ticks, x, y, width } = props;
  let free = -Infinity;
  const labels = ticks.map((tick) => {
    const length = widthOf([tick]);
    const left = Math.max(0, Math.min(x(tick.value) - length / 2, width - length));
    if (left < free) return undefined;
    free = left + length + 8;
    return (
      <>
        <line x1={x(tick.value)} x2={x(tick.value)} y1={y} y2={y + 4} stroke="currentColor" />
        <Centred x={x(tick.value)} y={y + 17} width={width} text={tick.text} />
      </>
    );
  });
  return <g class="ticks">{labels}</g>;
}

export function Gridlines(props: { ticks: Tick[]; y: Scale; left: number; right: number }): VNode {
  const { ticks, y, left, right } = props;
  return (
    <g class="grid">
      {ticks.map(({ value, text }) => (
        <>
          <line x1={left} x2={right} y1={y(value)} y2={y(value)} stroke="#8792a5" opacity={0.3} />
          <text x={left - 6} y={y(value) + 4} text-anchor="end">
            {text}
          </text>
        </>
      ))}
    </g>
  );
}
