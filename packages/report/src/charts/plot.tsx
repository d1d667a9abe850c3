import { area, line } from 'd3-shape';
import type { VNode } from 'preact';
import { formatNumber } from '../format.ts';
import { colourAt } from '../palette.ts';
import { BottomTicks, Centred, Gridlines, scaleOf, widthOf } from './axes.tsx';
import type { Axis, Chart } from './chart.ts';
import { legendOf, markerPath } from './legend.tsx';

interface Point {
  readonly x: number;
  readonly y: number;
  /** Where its bar or area starts. */
  readonly base: number;
  readonly value: number;
  readonly label?: string;
}

const DASHES = ['none', '7 4', '2 4', '10 4 2 4'];
const MOST_MARKED_POINTS = 30;

const canShow = (value: number, axis: Axis) => Number.isFinite(value) && (!axis.log || value > 0);

/** For each series, the points that can be drawn. */
export function pointsOf({ kind, series, x: xAxis = {}, y: yAxis = {} }: Chart): Point[][] {
  const stack: number[] = [];
  return series.map(({ x, y, labels }) =>
    Array.from(y).flatMap((value, at) => {
      const base = stack[at] ?? 0;
      const point = { x: x ? x[at] : at + 1, y: base + value, base, value, label: labels?.[at] };
      if (!Number.isFinite(value) || !canShow(point.x, xAxis) || !canShow(point.y, yAxis))
        return [];
      if (kind === 'area') stack[at] = point.y;
      return point;
    }),
  );
}

/** One series, with its points in pixels. `slot` is the width of one step along x. */
function Marks(props: {
  chart: Chart;
  series: number;
  points: Point[];
  slot: number;
  right: number;
}): VNode {
  const { chart, series, points, slot, right } = props;
  const colour = colourAt(series);
  const tip = ({ label, value }: Point) => (
    <title>{label ?? `${chart.series[series].name}: ${formatNumber(value)}`}</title>
  );
  if (chart.kind === 'area') {
    const outline = area<Point>(
      ({ x }) => x,
      ({ base }) => base,
      ({ y }) => y,
    );
    return <path d={outline(points) ?? ''} fill={colour} opacity={0.85} />;
  }
  if (chart.kind === 'bar') {
    const width = (0.8 * slot) / chart.series.length;
    return (
      <g fill={colour}>
        {points.map((point) => (
          <rect
            x={point.x - 0.4 * slot + series * width}
            y={Math.min(point.y, point.base)}
            width={0.92 * width}
            height={Math.abs(point.base - point.y)}
            rx={1.5}
          >
            {tip(point)}
          </rect>
        ))}
      </g>
    );
  }
  const isLine = chart.kind === 'line';
  const marked = isLine && points.length > MOST_MARKED_POINTS ? points.slice(-1) : points;
  return (
    <g>
      {isLine && (
        <path
          d={line()(points.map(({ x, y }) => [x, y])) ?? ''}
          fill="none"
          stroke={colour}
          stroke-width={2}
          stroke-dasharray={DASHES[series % DASHES.length]}
        />
      )}
      {marked.map((point) => (
        <path d={markerPath(series)} transform={`translate(${point.x} ${point.y})`} fill={colour}>
          {tip(point)}
        </path>
      ))}
      {points.map(({ x, y, label: text }) => {
        if (!text) return undefined;
        const fits = x + 7 + widthOf([{ text }]) < right;
        return (
          <text x={x + (fits ? 7 : -7)} y={y + 4} text-anchor={fits ? 'start' : 'end'}>
            {text}
          </text>
        );
      })}
    </g>
  );
}

/** The contents of an SVG element of that size. */
export function Plot({
  chart,
  width,
  height,
}: {
  chart: Chart;
  width: number;
  height: number;
}): VNode {
  const { kind, categories, mark, x: xAxis = {}, y: yAxis = {} } = chart;
  const points = pointsOf(chart);
  const [xs, ys] = (['x', 'y'] as const).map((key) => points.flat().map((point) => point[key]));
  const fromZero = (kind === 'bar' || kind === 'area') && !yAxis.log;
  const hasMarkers = kind === 'line' || kind === 'scatter';
  const entries = chart.series.map(({ name }, series) => ({
    name,
    colour: colourAt(series),
    path: hasMarkers ? markerPath(series) : undefined,
  }));
  const { legend, height: legendHeight } = legendOf(entries, 10, width);
  const [top, bottom] = [legendHeight + 12, height - (xAxis.label ? 40 : 24)];
  const y = scaleOf(fromZero ? [0, ...ys] : ys, yAxis, [bottom, top], 0.06);
  const yTicks = y.labelled(height / 50);
  const [left, right] = [widthOf(yTicks) + (yAxis.label ? 28 : 10), width - 12];
  const inset = { area: 0, line: 8, scatter: 0.07 * width, bar: 0 }[kind];
  const x =
    kind === 'bar' || categories
      ? scaleOf([...xs.map((x) => x - 0.5), ...xs.map((x) => x + 0.5)], xAxis, [left, right])
      : scaleOf(xs, xAxis, [left + inset, right - inset]);
  const areWhole = xs.every(Number.isInteger);
  const xTicks =
    categories?.map((text, at) => ({ value: at + 1, text })) ??
    x.labelled(width / 90).filter(({ value }) => !areWhole || Number.isInteger(value));
  return (
    <>
      <Gridlines ticks={yTicks} y={y} left={left} right={right} />
      <BottomTicks ticks={xTicks} x={x} y={bottom} width={width} />
      {xAxis.label && (
        <Centred x={(left + right) / 2} y={height - 4} width={width} text={xAxis.label} />
      )}
      {yAxis.label && (
        <text transform={`translate(12 ${(top + bottom) / 2}) rotate(-90)`} text-anchor="middle">
          {yAxis.label}
        </text>
      )}
      {mark && (
        <>
          <path d={`M${x(mark.x)} ${top + 4}V${bottom}`} stroke="#8792a5" stroke-dasharray="3 3" />
          <Centred x={x(mark.x)} y={top} width={width} text={mark.label} />
        </>
      )}
      {points.map((own, series) => (
        <Marks
          chart={chart}
          series={series}
          slot={x(2) - x(1)}
          right={width}
          points={own.map((point) => ({
            ...point,
            x: x(point.x),
            y: y(point.y),
            base: fromZero ? y(point.base) : bottom,
          }))}
        />
      ))}
      {legend}
    </>
  );
}
