import { alignClusters } from '@driftgraph/clustering';
import { createMatrix, type Matrix, rowOf, selectRows } from '@driftgraph/core';
import type { SnapshotMemberships } from '@driftgraph/decrl';
import type { AnyForecaster, ForecasterOptions } from './saved-forecaster.ts';

export interface Blocs {
  readonly assignments: Int32Array;
  readonly confidence: Float32Array;
  /** Each entity's share in each bloc. */
  readonly shares: Matrix;
}

/** Every entity's blocs in the last snapshot. Only a model with DECRL has blocs. */
export async function latestBlocs(
  model: AnyForecaster,
  { device, threads }: ForecasterOptions,
): Promise<Blocs | undefined> {
  if (!('settings' in model) || model.settings.without.includes('decrl')) return undefined;
  const entities = model.facts.entityNames;
  const assignments = new Int32Array(entities.length);
  const confidence = new Float32Array(entities.length);
  const shares = createMatrix(entities.length, model.settings.clusters);
  for await (const last of model.memberships({ device, threads, entities, snapshots: 1 })) {
    last.entities.forEach((entity, row) => {
      const own = rowOf(last.memberships, row);
      rowOf(shares, entity).set(own);
      confidence[entity] = Math.max(...own);
      assignments[entity] = Math.max(0, own.indexOf(confidence[entity]));
    });
  }
  return { assignments, confidence, shares };
}

/** Snapshots that end in the latest blocs, which the report shows, and that number theirs to match. */
export function leadingTo(
  { shares }: Blocs,
  snapshots: SnapshotMemberships[],
): SnapshotMemberships[] {
  const last = snapshots[snapshots.length - 1];
  const latest = selectRows(shares, last.entities);
  const { columns } = shares;
  const overlaps = Array.from({ length: columns }, () => new Float64Array(columns));
  latest.data.forEach((share, at) => {
    rowOf(last.memberships, Math.floor(at / columns)).forEach((other, column) => {
      overlaps[at % columns][column] += share * other;
    });
  });
  const order = alignClusters(overlaps);
  return snapshots.map((snapshot) => {
    if (snapshot === last) return { ...last, memberships: latest };
    const { rows, data } = snapshot.memberships;
    const renumbered = data.map((_, at) => data[at - (at % columns) + order[at % columns]]);
    return { ...snapshot, memberships: { rows, columns, data: renumbered } };
  });
}
