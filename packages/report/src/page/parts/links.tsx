import { counted } from '@driftgraph/core';
import type { VNode } from 'preact';
import { formatShare } from '../../format.ts';
import { CERTAIN } from '../../pack/page-data.ts';
import { cardOf, select } from '../selection.ts';
import { useWorld, type World } from '../world.ts';
import type { Column } from './list.tsx';

export function Swatch({ community }: { community: number }): VNode {
  return <i class="swatch" style={{ background: useWorld().colour(community) }} />;
}

/** A community's colour and number, which opens its card. */
export function Chip({ community, named }: { community: number; named?: boolean }): VNode {
  const name = useWorld().profile(community)?.name ?? '';
  return (
    <button
      type="button"
      class="chip"
      title={name}
      aria-label={`Community ${community} ${name}`}
      onClick={() => select(cardOf({ community }))}
    >
      <b>
        <Swatch community={community} />
        {community}
      </b>
      {named && ` · ${name}`}
    </button>
  );
}

/** An id, whole, which opens its node's card. */
export function NodeLink({ id }: { id: string }): VNode {
  return (
    <button type="button" class="link" onClick={() => select(cardOf({ node: id }))}>
      {id}
    </button>
  );
}

export const nodeColumn = <Row,>(
  { data: { ids } }: World,
  title: string,
  nodeOf: (row: Row) => number,
): Column<Row> => ({
  title,
  value: (row) => ids[nodeOf(row)],
  show: (row) => <NodeLink id={ids[nodeOf(row)]} />,
});

/** −1 is no community. */
export const communityColumn = <Row,>(
  title: string,
  communityOf: (row: Row) => number,
  named?: boolean,
): Column<Row> => ({
  title,
  value: (row) => (communityOf(row) < 0 ? '' : communityOf(row)),
  show: (row) => communityOf(row) >= 0 && <Chip community={communityOf(row)} named={named} />,
});

/** Shown as a percentage, and downloaded as a number from 0 to 1. */
export const shareColumn = <Row,>(
  title: string,
  shareOf: (row: Row) => number,
  kind: Column<Row>['kind'] = 'number',
): Column<Row> => ({
  title,
  kind,
  value: (row) => Math.round(CERTAIN * shareOf(row)) / CERTAIN,
  show: (row) => formatShare(shareOf(row)),
});

/** `144 events, from … to ….` */
export function EventSpan(props: { events: number; first?: number; last?: number }): VNode {
  const { events, first = 0, last = 0 } = props;
  const world = useWorld();
  if (events === 0) return <>No events.</>;
  return (
    <>
      {counted(events, 'event')}, from <time>{world.time(first)}</time> to{' '}
      <time>{world.time(last)}</time>.
    </>
  );
}
