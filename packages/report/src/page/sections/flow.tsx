import { counted, formatCount } from '@driftgraph/core';
import { range, sort } from 'd3-array';
import { scaleLinear } from 'd3-scale';
import { area, curveBumpX, line } from 'd3-shape';
import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { BottomTicks } from '../../charts/axes.tsx';
import { Figure, Mark } from '../parts/figure.tsx';
import { Section } from '../parts/section.tsx';
import { cardOf, type Selection, select, useSelection, windowOf } from '../selection.ts';
import { useWorld, type World } from '../world.ts';
import { type Bar, type FlowLayout, layOutFlow, OTHERS, type Ribbon } from './flow-layout.ts';

const MOST_RIBBONS = 2500;
const [SIDE, BAR, LEAST_SPACING, AXIS] = [34, 7, 18, 44];
const TITLE = 'Flow between windows';
const NOTE = 'A bar is a community in one window, and ribbons carry its nodes to the next.';

const band = area<number[]>(
  ([x]) => x,
  ([, top]) => top,
  ([, top, thickness]) => top + thickness,
).curve(curveBumpX);
const nameOf = ({ community }: Bar) =>
  community === OTHERS ? 'smaller communities' : `community ${community}`;
const known = ({ community }: Bar) => (community === OTHERS ? undefined : community);

const openBar = (bar: Bar) =>
  select({ ...cardOf({ community: known(bar) }), ...windowOf(bar.window) });

function listTakers(from: Bar, to: Bar): void {
  select({ window: to.window, from: known(from), to: known(to) });
  document.getElementById('changes')?.scrollIntoView({ block: 'center' });
}

interface Parts {
  readonly world: World;
  readonly layout: FlowLayout;
  readonly selection: Selection;
  /** The middle of a window's bars. */
  readonly x: (window: number) => number;
}

function drawRibbon({ world, layout, selection, x }: Parts, { from, to, size, tops }: Ribbon) {
  const thickness = Math.max(1, size * layout.unit);

  const stays = from.community === to.community;
  const isPicked =
    !stays &&
    selection.window === to.window &&
    selection.from === known(from) &&
    selection.to === known(to);
  const isFaded =
    selection.community !== undefined && ![from, to].map(known).includes(selection.community);
  const way = stays ? `stay in ${nameOf(to)}` : `go from ${nameOf(from)} to ${nameOf(to)}`;
  const ends = [
    [x(from.window) + BAR / 2, tops[0], thickness],
    [x(to.window) - BAR / 2, tops[1], thickness],
  ];
  return (
    <Mark
      label={`Window ${to.window}: ${formatCount(size)} ${way}`}
      onPick={() => (stays ? openBar(to) : listTakers(from, to))}
    >
      <path
        d={band(ends) as string}
        fill={isPicked ? 'currentColor' : world.colour(from.community)}
        fill-opacity={isPicked ? 0.8 : isFaded ? 0.1 : 0.5}
        stroke="#000"
        stroke-opacity={0}
        stroke-width={thickness < 3 ? 3 : 0}
      />
    </Mark>
  );
}

function drawBars({ world, layout: { columns, unit }, x }: Parts) {
  return columns.map((bars, at) =>
    bars.map((bar) => {
      const { window, community, size, top } = bar;
      const isIn = (column?: Bar[]) => column?.some((other) => other.community === community);
      const label = (side: number) => (
        <text
          x={x(window) + side * (BAR / 2 + 3)}
          y={top + (size * unit) / 2 + 4}
          text-anchor={side < 0 ? 'end' : 'start'}
          font-weight={600}
          pointer-events="none"
        >
          {known(bar) ?? 'rest'}
        </text>
      );
      const hasRoom = size * unit + 4 >= 10;
      return (
        <>
          <Mark
            label={`Window ${window}: ${counted(size, 'node')} in ${nameOf(bar)}`}
            onPick={() => openBar(bar)}
          >
            <rect
              x={x(window) - BAR / 2}
              y={top}
              width={BAR}
              height={Math.max(1, size * unit)}
              fill={world.colour(community)}
            />
          </Mark>
          {hasRoom && !isIn(columns[at - 1]) && label(-1)}
          {hasRoom && at === columns.length - 1 && label(1)}
        </>
      );
    }),
  );
}

/** The path of the chosen node. */
function drawTrail({ world, layout, selection, x }: Parts) {
  const node = world.data.ids.indexOf(selection.node as string);
  if (node < 0) return undefined;
  const bars = layout.columns.map((column) => {
    const community = world.partitions[column[0]?.window]?.[node] ?? -1;
    if (community < 0) return undefined;
    return column.find((bar) => bar.community === community) ?? column.at(-1);
  });
  const trail = line<Bar>(
    ({ window }) => x(window),
    ({ top, size }) => top + (size * layout.unit) / 2,
  )
    .defined(Boolean)
    .curve(curveBumpX);
  return (
    <path
      class="trail"
      d={trail(bars as Bar[]) ?? ''}
      fill="none"
      stroke="currentColor"
      stroke-width={2.5}
      stroke-linecap="round"
      pointer-events="none"
    />
  );
}

/** Runs of windows with no events, as [first, last]. */
function silences(world: World, windows: readonly number[]): number[][] {
  const runs: number[][] = [];
  for (const window of windows.filter((each) => world.data.windows?.[each].events === 0)) {
    if (runs.at(-1)?.[1] === window - 1) runs[runs.length - 1][1] = window;
    else runs.push([window, window]);
  }
  return runs;
}

function Flow(props: Omit<Parts, 'x'> & { windows: number[]; width: number }): VNode {
  const { world, layout, windows, width } = props;
  const { height } = layout;
  const x = scaleLinear([windows[0], windows[windows.length - 1]], [SIDE, width - SIDE]);
  const parts = { ...props, x };
  const spacing = x(1) - x(0);
  const ticks = (text: (window: number) => string) =>
    windows.map((value) => ({ value, text: text(value) }));
  // The thin ones come last, so that they can be clicked where they cross the wide ones.
  const ribbons = sort(layout.ribbons, ({ size }) => -size).slice(0, MOST_RIBBONS);
  return (
    <>
      {ribbons.map((ribbon) => drawRibbon(parts, ribbon))}
      {silences(world, windows).map(([first, last]) => (
        <g pointer-events="none" transform={`translate(${x((first + last) / 2)} ${height / 2})`}>
          <rect
            x={(-spacing * (last - first + 0.8)) / 2}
            y={-height / 2}
            width={spacing * (last - first + 0.8)}
            height={height}
            fill="#b4bcc9"
            opacity={0.6}
          />
          <text transform="rotate(-90)" y={4} text-anchor="middle">
            No events
          </text>
        </g>
      ))}
      {drawBars(parts)}
      {drawTrail(parts)}
      <BottomTicks ticks={ticks(String)} x={x} y={height + 2} width={width} />
      <BottomTicks
        ticks={ticks((window) => world.time(world.data.windows?.[window].start as number))}
        x={x}
        y={height + 22}
        width={width}
      />
    </>
  );
}

export function FlowSection(): VNode | false {
  const world = useWorld();
  const selection = useSelection();
  const total = world.partitions.length;
  const [centre, setCentre] = useState(selection.window ?? 0);
  const layouts = useMemo(() => new Map<string, FlowLayout>(), [world]);
  const windowsAt = (width: number) => {
    const count = Math.min(total, Math.floor((width - 2 * SIDE) / LEAST_SPACING) + 1);
    const first = Math.max(0, Math.min(total - count, centre - Math.floor(count / 2)));
    return range(first, first + count);
  };
  const layoutOf = (windows: number[]) => {
    const busy = world.busyWindows.filter((window) => windows.includes(window));
    const layout = layouts.get(String(busy)) ?? layOutFlow(world.stack, world.partitions, busy);
    layouts.set(String(busy), layout);
    return layout;
  };
  const draw = (width: number) => {
    const windows = windowsAt(width);
    const layout = layoutOf(windows);
    const marks = <Flow {...{ world, layout, selection, windows, width }} />;
    return { height: layout.height + AXIS, marks };
  };
  const tools = (width: number) => {
    const windows = windowsAt(width);
    const [first, count] = [windows[0], windows.length];
    const turn = (by: number) => setCentre(first + Math.floor(count / 2) + by * (count - 1));
    const isThinned = layoutOf(windows).ribbons.length > MOST_RIBBONS;
    return (
      <>
        <span class="quiet">
          {count < total && `Windows ${first}–${first + count - 1} of 0–${total - 1}. `}
          {isThinned && `The ${formatCount(MOST_RIBBONS)} widest ribbons are drawn.`}
        </span>
        {count < total && (
          <>
            <button type="button" onClick={() => turn(-1)}>
              Earlier
            </button>
            <button type="button" onClick={() => turn(1)}>
              Later
            </button>
          </>
        )}
      </>
    );
  };
  return (
    world.busyWindows.length > 1 && (
      <Section title={TITLE} note={`${NOTE} Choose a ribbon to list who took it.`}>
        <Figure title={TITLE} note={NOTE} draw={draw} tools={tools} hasMarks />
      </Section>
    )
  );
}
