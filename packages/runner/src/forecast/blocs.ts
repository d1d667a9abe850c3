import { rowOf } from '@driftgraph/core';
import type { AnyForecaster, ForecasterOptions } from './saved-forecaster.ts';

/** Each entity's likeliest bloc in the last snapshot. Only a model with DECRL has blocs. */
export async function latestBlocs(
  model: AnyForecaster,
  { device, threads }: ForecasterOptions,
): Promise<{ assignments: Int32Array; confidence: Float32Array } | undefined> {
  if (!('settings' in model) || model.settings.without.includes('decrl')) return undefined;
  const entities = model.facts.entityNames;
  const assignments = new Int32Array(entities.length);
  const confidence = new Float32Array(entities.length);
  for await (const last of model.memberships({ device, threads, entities, snapshots: 1 })) {
    last.entities.forEach((entity, row) => {
      const shares = rowOf(last.memberships, row);
      confidence[entity] = Math.max(...shares);
      assignments[entity] = Math.max(0, shares.indexOf(confidence[entity]));
    });
  }
  return { assignments, confidence };
}
