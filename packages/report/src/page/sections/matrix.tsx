import { counted } from '@driftgraph/core';
import { sum } from 'd3-array';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { CHARACTER_WIDTH } from '../../charts/axes.tsx';
import { formatShare, shorten } from '../../format.ts';
import { PALETTE } from '../../palette.ts';
import { tieRows } from '../../profile/tables.ts';
import { saveCsv } from '../downloads.tsx';
import { Figure, Mark } from '../parts/figure.tsx';
import { Section } from '../parts/section.tsx';
import { cardOf, select } from '../selection.ts';
import { useWorld, type World } from '../world.ts';

const MOST_ROWS = 16;
const [CELL_WIDTH, CELL_HEIGHT, TOP] = [36, 24, 20];

/** For each other community: its share of the weight at this one's members, or that they sent. */
function sharesOf({ data: { ties, directed } }: World, community: number): Map<number, number> {
  const weights = new Map<number, number>();
  const add = (other: number, weight: number) =>
    weights.set(other, (weights.get(other) ?? 0) + weight);
  ties.weights.forEach((weight, tie) => {
    if (ties.from[tie] === community) add(ties.to[tie], weight);
    if (ties.to[tie] === community && !directed) add(ties.from[tie], weight);
  });
  const total = sum(weights.values());
  return new Map([...weights].map(([other, weight]) => [other, weight / total]));
}

export function MatrixSection(): VNode | false {
  const world = useWorld();
  const { communities, data } = world;
  const rows = useMemo(
    () =>
      communities.slice(0, MOST_ROWS).map((row) => ({ ...row, shares: sharesOf(world, row.id) })),
    [world],
  );
  const countAt = (width: number) => Math.min(rows.length, Math.floor((0.8 * width) / CELL_WIDTH));
  const title = 'Who meets whom';
  const note = `Each row shows ${data.directed ? 'where one community’s events are sent' : 'where one community’s members find their partners'}${data.weighted ? ', by weight' : ''}.`;
  const draw = (width: number) => {
    const shown = rows.slice(0, countAt(width));
    const left = Math.min(220, width - CELL_WIDTH * shown.length);
    const cell = Math.min(64, (width - left) / shown.length);
    const letters = Math.floor((left - 20) / CHARACTER_WIDTH);
    const marks = shown.map(({ id, name, shares }, row) => (
      <>
        <text x={left + cell * (row + 0.5)} y={TOP - 6} text-anchor="middle">
          {id}
        </text>
        <g transform={`translate(0 ${TOP + CELL_HEIGHT * row})`}>
          <circle cx={5} cy={CELL_HEIGHT / 2} r={5} fill={world.colour(id)} />
          <text x={15} y={16}>
            {id}
            {letters > 12 && ` · ${shorten(name, letters - 4)}`}
          </text>
          {shown.map((other, column) => {
            const share = shares.get(other.id) || 0;
            return (
              <Mark
                label={`${formatShare(share)} from community ${id} to ${other.id}`}
                onPick={() => select(cardOf({ community: id }))}
              >
                <rect
                  x={left + cell * column}
                  width={cell - 1}
                  height={CELL_HEIGHT - 1}
                  fill={PALETTE[0]}
                  fill-opacity={0.04 + 0.66 * Math.sqrt(share)}
                />
                <text x={left + cell * (column + 0.5)} y={16} text-anchor="middle">
                  {share >= 0.005 && formatShare(share)}
                </text>
              </Mark>
            );
          })}
        </g>
      </>
    ));
    return { height: TOP + CELL_HEIGHT * shown.length, marks: <>{marks}</> };
  };
  const tools = (width: number) => (
    <>
      <span class="quiet">
        {countAt(width) < communities.length &&
          `The ${countAt(width)} largest of ${counted(communities.length, 'community', 'communities')}`}
      </span>
      <button
        type="button"
        aria-label="CSV: Ties"
        onClick={() => saveCsv('Ties', tieRows(data.ties))}
      >
        CSV
      </button>
    </>
  );
  return (
    communities.length > 1 && (
      <Section title={title} note={note}>
        <Figure title={title} note={note} draw={draw} tools={tools} hasMarks />
      </Section>
    )
  );
}
