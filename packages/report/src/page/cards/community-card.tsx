import { counted } from '@driftgraph/core';
import { group, sort, sum } from 'd3-array';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { formatShare, inWords, shorten } from '../../format.ts';
import { CERTAIN } from '../../pack/page-data.ts';
import type { Profile } from '../../profile/profile.ts';
import { weightCell } from '../../profile/tables.ts';
import { Chip, communityColumn, EventSpan, nodeColumn, shareColumn } from '../parts/links.tsx';
import { type Column, List } from '../parts/list.tsx';
import { Matches } from '../parts/matches.tsx';
import { ActivityFigure, spansTime } from '../sections/activity.tsx';
import { select, useSelection, windowOf } from '../selection.ts';
import { type Dealing, useWorld, type World } from '../world.ts';

/** `0–3 and 7`. */
function inRuns(windows: readonly number[]): string {
  const starts = windows.filter((window, at) => windows[at - 1] !== window - 1);
  const ends = windows.filter((window, at) => windows[at + 1] !== window + 1);
  return inWords(
    starts.map((start, run) => (start === ends[run] ? start : `${start}–${ends[run]}`)),
  );
}

function Life({ id }: Profile): VNode {
  const { busyWindows, partitions } = useWorld();
  const alive = busyWindows.filter((window) => partitions[window].includes(id));
  return (
    <p>
      It has members in {alive.length === 1 ? 'window' : 'windows'} {inRuns(alive)}.
    </p>
  );
}

function Members({ id }: Profile): VNode {
  const world = useWorld();
  const { ids, events, confidence, labels, levels, level, windows } = world.data;
  const { window: chosen = -1 } = useSelection();
  const window = windows?.[chosen] ? chosen : undefined;
  const partitions =
    window === undefined
      ? world.busyWindows.map((at) => world.partitions[at])
      : [world.partitions[window]];
  const rows = useMemo(
    () => world.nodes.filter((node) => partitions.some((partition) => partition[node] === id)),
    [id, window],
  );
  const finer = levels.slice(level + 1).map(
    (assignments, at): Column<number> => ({
      title: `Level ${level + 1 + at}`,
      kind: at === 0 ? 'number' : 'file',
      value: (node) => assignments[node],
    }),
  );
  return (
    <>
      <h3>
        {counted(rows.length, 'member')}
        {windows && (window === undefined ? ' at any time' : ` in window ${window} `)}
        {window !== undefined && (
          <button type="button" onClick={() => select(windowOf())}>
            All windows
          </button>
        )}
      </h3>
      <List<number>
        title={`Members of ${id}`}
        rows={rows}
        firstRows={8}
        textOf={(node) => `${ids[node]} ${labels?.[node] ?? ''}`.trim()}
        columns={[
          nodeColumn(world, 'Node', (node) => node),
          labels && { title: 'Label', kind: 'file', value: (node) => labels[node] },
          { title: 'Events', kind: 'number', value: (node) => events[node] },
          confidence && shareColumn('Confidence', (node) => confidence[node] / CERTAIN),
          partitions.length > 1 && {
            title: 'Windows',
            kind: 'number',
            value: (node) => sum(partitions, (partition) => +(partition[node] === id)),
          },
          ...finer,
        ]}
      />
    </>
  );
}

function CoarserLevel({ world, level, member }: { world: World; level: number; member: number }) {
  const assignments = world.data.levels[level];
  const nodes = world.nodes.filter((node) => assignments[node] === assignments[member]);
  const communities = [...new Set(nodes.map((node) => world.partitions[0][node]))];
  return (
    <>
      <p>
        At level {level} it lies in group {assignments[member]}, of {counted(nodes.length, 'node')}:
      </p>
      <Matches items={communities} show={(community) => <Chip community={community} />} />
    </>
  );
}

function FinerLevel({
  world,
  level,
  members,
}: {
  world: World;
  level: number;
  members: readonly number[];
}) {
  const { ids, levels } = world.data;
  const parts = sort(
    group(members, (node) => levels[level][node]),
    ([, nodes]) => -nodes.length,
  );
  if (parts.length === 1) return <p>At level {level} it stays whole.</p>;
  return (
    <>
      <p>
        At level {level} it has {counted(parts.length, 'part')}:
      </p>
      <List<[number, number[]]>
        title={`Parts at level ${level}`}
        rows={parts}
        firstRows={4}
        columns={[
          { title: 'Part', value: ([part]) => part },
          {
            title: 'Busiest',
            value: ([, nodes]) => inWords(nodes.slice(0, 3).map((node) => shorten(ids[node], 32))),
          },
          { title: 'Members', kind: 'number', value: ([, nodes]) => nodes.length },
        ]}
      />
    </>
  );
}

function Levels({ id }: Profile): VNode {
  const world = useWorld();
  const { levels, level: own } = world.data;
  const members = world.members(id, 0);
  return (
    <>
      <h3>Levels</h3>
      <p class="note">
        The same nodes grouped more coarsely or finely. This page shows level {own}, and 0 is the
        coarsest.
      </p>
      {levels.map((_, level) =>
        level < own ? (
          <CoarserLevel world={world} level={level} member={members[0]} />
        ) : (
          level > own && <FinerLevel world={world} level={level} members={members} />
        ),
      )}
    </>
  );
}

function Dealings({ id }: Profile): VNode {
  const world = useWorld();
  const { directed, weighted } = world.data;
  const rows = useMemo(() => world.dealings(id).filter(({ other }) => other !== id), [id]);
  return (
    <>
      <h3>Deals with</h3>
      <List<Dealing>
        title={`Ties of ${id}`}
        rows={rows}
        firstRows={5}
        columns={[
          communityColumn('Community', ({ other }) => other, true),
          { title: 'Events', kind: 'number', value: ({ events }) => events },
          directed && { title: 'Sent', kind: 'number', value: ({ sent }) => sent },
          weighted && {
            title: 'Weight',
            kind: 'number',
            value: ({ weight }) => weightCell(weight),
          },
        ]}
      />
    </>
  );
}

export function CommunityCard({ profile }: { profile: Profile }): VNode {
  const world = useWorld();
  const { windows, levels, activity } = world.data;
  const {
    id,
    events,

    inside,
    insideByChance,
    label,
    labelShare = 0,
  } = profile;
  return (
    <>
      <p>
        <EventSpan {...profile} />
        {events > 0 &&
          ` ${formatShare(inside)} of its members’ partners are members, against ${formatShare(insideByChance)} by chance.`}
        {label !== undefined && ` ${formatShare(labelShare)} have the label ${label}.`}
      </p>
      {windows && <Life {...profile} />}
      <Members {...profile} />
      {spansTime(activity) && (
        <>
          <h3>When it was active</h3>
          <ActivityFigure title={`Activity of community ${id}`} community={id} />
        </>
      )}
      <Dealings {...profile} />
      {levels.length > 1 && <Levels {...profile} />}
    </>
  );
}
