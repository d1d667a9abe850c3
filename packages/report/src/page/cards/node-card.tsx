import { counted } from '@driftgraph/core';
import { range } from 'd3-array';
import type { VNode } from 'preact';
import { CERTAIN } from '../../pack/page-data.ts';
import type { Forecast } from '../../report.ts';
import { communityColumn, EventSpan, nodeColumn, shareColumn } from '../parts/links.tsx';
import { List } from '../parts/list.tsx';
import { Predictions } from '../sections/forecasts.tsx';
import { useWorld, type World } from '../world.ts';
import { LastChange, NodePath, sharesOfTime } from './node-path.tsx';

type Share = [community: number, share: number];

function posteriorOf({ data, partitions }: World, node: number): Share[] {
  const { posteriors, confidence, ids } = data;
  if (!posteriors) return [[partitions[0][node], (confidence?.[node] ?? CERTAIN) / CERTAIN]];
  const slots = posteriors.clusters.length / ids.length;
  return range(node * slots, (node + 1) * slots)
    .map((slot): Share => [posteriors.clusters[slot], posteriors.shares[slot] / CERTAIN])
    .filter(([community, share], slot) => community >= 0 && (slot === 0 || share > 0));
}

/** A node's community, or its latest. */
export const homeOf = ({ partitions }: World, node: number): number =>
  partitions.findLast((partition) => partition[node] >= 0)?.[node] ?? -1;

function Partners({ node }: { node: number }): VNode {
  const world = useWorld();
  const { counts, offsets, nodes, events, sent } = world.data.partners;
  const rows = range(offsets[node], offsets[node + 1]);
  return (
    <>
      <h3>
        {rows.length < counts[node] ? `Main ${rows.length} of ` : ''}
        {counted(counts[node], 'partner')}
      </h3>
      <List<number>
        title="Partners"
        rows={rows}
        firstRows={6}
        columns={[
          nodeColumn(world, 'Partner', (row) => nodes[row]),
          communityColumn(world.data.windows ? 'Last in' : 'In', (row) =>
            homeOf(world, nodes[row]),
          ),
          { title: 'Events', kind: 'number', value: (row) => events[row] },
          sent && { title: 'Sent', kind: 'number', value: (row) => sent[row] },
        ]}
      />
    </>
  );
}

export function NodeCard({ node, forecast }: { node: number; forecast?: Forecast }): VNode {
  const world = useWorld();
  const { ids, events, first, last, labels, windows, confidence } = world.data;
  const [, predictions] = forecast?.bySubject.find(([name]) => name === ids[node]) ?? [];
  return (
    <>
      <p>
        <EventSpan events={events[node]} first={first[node]} last={last[node]} />
        {labels?.[node] && ` Its label is ${labels[node]}.`}
      </p>
      {!windows && <LastChange node={node} />}
      <List<Share>
        title="Shares"
        rows={windows ? sharesOfTime(world, node) : posteriorOf(world, node)}
        firstRows={4}
        columns={[
          communityColumn('Community', ([community]) => community, true),
          (windows || confidence) &&
            shareColumn(windows ? 'Of its time' : 'Probability', ([, share]) => share),
        ]}
      />
      {windows && (
        <>
          <h3>Its path</h3>
          <NodePath node={node} />
        </>
      )}
      <Partners node={node} />
      {forecast && predictions && (
        <>
          <h3>Likeliest next</h3>
          <Predictions title="Its forecasts" rows={predictions} forecast={forecast} />
        </>
      )}
    </>
  );
}
