import { counted } from '@driftgraph/core';
import { max } from 'd3-array';
import type { VNode } from 'preact';
import { BottomTicks, Gridlines, scaleOf, widthOf } from '../../charts/axes.tsx';
import { legendOf } from '../../charts/legend.tsx';
import { describeClock } from '../../clock.ts';
import { PALETTE } from '../../palette.ts';
import type { Activity } from '../../profile/activity.ts';
import { Figure } from '../parts/figure.tsx';
import { Section } from '../parts/section.tsx';
import { useWorld } from '../world.ts';

function countsOf({ inside, between, cells }: Activity, community?: number): Int32Array[] {
  if (community === undefined) return [inside, between];
  const own = [inside, between].map(({ length }) => new Int32Array(length));
  for (let at = 0; at < cells.length; at += 4) {
    if (cells[at] !== community) continue;
    own[0][cells[at + 1]] = cells[at + 2];
    own[1][cells[at + 1]] = cells[at + 3];
  }
  return own;
}

/** Events in each period, of one community or of all. Nothing, if all are in one period. */
export function ActivityFigure(props: { title: string; community?: number }): VNode {
  const { title, community } = props;
  const world = useWorld();
  const { activity, clock } = world.data;
  const { edges } = activity;
  const [inside, between] = countsOf(activity, community);
  const isOne = community !== undefined;
  const layers = [
    {
      name: isOne ? 'Inside' : 'Within a community',
      colour: isOne ? world.colour(community) : PALETTE[0],
    },
    { name: isOne ? 'With others' : 'Between two', colour: '#b4bcc9' },
  ];
  const draw = (width: number) => {
    const height = isOne ? 150 : 220;
    const { legend, height: top } = legendOf(layers, 4, width);
    const totals = Array.from(inside, (count, period) => count + between[period]);
    const y = scaleOf([0, max(totals) || 1], {}, [height - 24, top + 8]);
    const ticks = y.labelled(height / 50);
    const left = widthOf(ticks) + 8;
    const x = scaleOf(edges, clock, [left, width - 4]);
    const bars = totals.map((total, period) => {
      if (total === 0) return undefined;
      const room = x(edges[period + 1]) - x(edges[period]);
      const across = { x: x(edges[period]), width: room > 4 ? room - 1 : room };
      // A lone event among thousands still shows that the period was not silent.
      const [tallest, middle] = [Math.min(y(total), y(0) - 1), y(inside[period])];
      return (
        <g>
          <title>{`From ${world.time(edges[period])}: ${counted(total, 'event')}, ${inside[period]} inside`}</title>
          <rect {...across} y={tallest} height={y(0) - tallest} fill={layers[1].colour} />
          <rect {...across} y={middle} height={y(0) - middle} fill={layers[0].colour} />
        </g>
      );
    });
    const marks = (
      <>
        <Gridlines ticks={ticks} y={y} left={left} right={width - 4} />
        <BottomTicks ticks={x.labelled(Math.max(4, width / 110))} x={x} y={y(0)} width={width} />
        {bars}
        {legend}
      </>
    );
    return { height, marks };
  };
  return <Figure title={title} note={describeClock(clock)} draw={draw} />;
}

/** One bar would say nothing of time. */
export const spansTime = ({ edges }: Activity): boolean => edges.length > 2;

export function ActivitySection(): VNode | false {
  const title = 'Activity over time';
  return (
    spansTime(useWorld().data.activity) && (
      <Section title={title} note="The number of events in each period. A gap had none.">
        <ActivityFigure title={title} />
      </Section>
    )
  );
}
