import {
  certainPosteriors,
  communitiesOf,
  describeLevels,
  partsOf,
  setShare,
  straysOf,
} from '@driftgraph/clustering/internal';
import { unnestState } from '@driftgraph/core';
import { atOnce } from '@driftgraph/core/internal';
import { restoreGraph, staticGraph } from '@driftgraph/temporal-graph';
import { checkedArray, snapshotCommunities, type TgcSnapshot } from './snapshot.ts';

/** A snapshot of format 1 has one level, and of each posterior only the confidence. Others are returned as they are. */
export function fromFormat1(snapshot: TgcSnapshot): TgcSnapshot {
  const { meta, state } = snapshot;
  if (meta.communities) return snapshot;
  const graph = restoreGraph({ meta: meta.graph, state: unnestState('graph', state) });
  const labels = checkedArray(state, 'assignments', Int32Array, graph.nodeCount);
  const confidence = checkedArray(state, 'confidence', Float32Array, graph.nodeCount);
  const posteriors = certainPosteriors(labels);
  for (const [node, share] of confidence.entries()) setShare(posteriors, node, labels[node], share);
  const count = state.centres.length / meta.settings.dimensions;
  const network = staticGraph(graph);
  const levels = atOnce(describeLevels(network, [{ labels, count }]));
  const { choice } = meta as { choice?: { hasStructure: boolean } };
  const hasStructure = choice?.hasStructure ?? levels[0].saving > 0;
  const found = {
    levels,
    level: 0,
    posteriors,
    hasStructure,
    strays: straysOf(atOnce(partsOf(network))),
    savesMost: false,
    searchedEvents: graph.eventCount,
  };
  const communities = snapshotCommunities(communitiesOf(found));
  return {
    meta: {
      ...meta,
      settings: { ...meta.settings, drift: true, eventShare: 1 },
      communities: communities.meta,
    },
    state: { ...state, ...communities.state },
  };
}
