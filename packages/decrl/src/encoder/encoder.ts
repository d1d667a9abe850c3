import type { Matrix } from '@driftgraph/core';
import { addToRows, gatherRows, normalise, type Parameters, tf } from '@driftgraph/tensor';
import type { Census } from '../census.ts';
import type { Origins } from '../origins.ts';
import type { Settings } from '../settings.ts';
import { clusterMessagePassing } from './cluster-graph.ts';
import { correlationEncoder } from './correlation-encoder.ts';
import { type Clusters, evolveClusters } from './evolutionary-clustering.ts';
import { globalCentres } from './global-graph.ts';
import { graphConvolution } from './graph-convolution.ts';
import { toMatrix } from './layers.ts';
import { poolRelations } from './relation-pooling.ts';
import { temporalAttention, timeCode } from './temporal-attention.ts';
import { timeGate } from './time-gate.ts';
import type { Window } from './window.ts';

export interface Encoding {
  /** H̄, a row for each wanted entity. */
  readonly entities: tf.Tensor2D;
  /** Q̄, a row for each directed relation. */
  readonly relations: tf.Tensor2D;
  /** Each snapshot's clusters, oldest first. */
  readonly clusters: Clusters[];
}

/** DECRL up to its decoder: from a window of snapshots to vectors for the time after it. */
export function createEncoder(
  parameters: Parameters,
  settings: Settings,
  { relationCounts, globalClusters }: Census,
  start: Matrix,
): (window: Window, origins?: Origins) => Encoding {
  const { dimensions: width } = settings;
  const baseEntities = parameters.create<tf.Rank.R2>('entities', [start.rows, width], start.data);
  const baseRelations = parameters.create<tf.Rank.R2>('relations', [relationCounts.length, width], {
    normal: width ** -0.5,
  });
  const centresOf = globalCentres(globalClusters, settings.clusters);
  const convolve = graphConvolution(parameters, settings);
  const correlationsUnder = correlationEncoder(parameters, settings);
  const passMessages = clusterMessagePassing(parameters, settings);
  const gateEntities = timeGate(parameters, 'entityGate', width);
  const gateRelations = timeGate(parameters, 'relationGate', width);
  const codeFor = timeCode(parameters, width);
  const attendEntities = temporalAttention(parameters, 'entityAttention', width);
  const attendRelations = temporalAttention(parameters, 'relationAttention', width);

  return (window, origins) => {
    const base = normalise<tf.Tensor2D>(baseEntities);
    const global = centresOf(base);
    const correlate = correlationsUnder(global);
    const allRelations = normalise<tf.Tensor2D>(baseRelations);
    const startRelations = gatherRows(allRelations, window.relations);
    let relations = startRelations;
    let entities = origins?.(base, allRelations) ?? gatherRows(base, window.entities);
    const clusters: Clusters[] = [];
    const entityStates: tf.Tensor2D[] = [];
    const relationStates: tf.Tensor2D[] = [];
    for (const [index, step] of window.steps.entries()) {
      const convolved = convolve(entities, relations, step);
      const stillNeeded = (table: tf.Tensor2D) =>
        tf.slice(table, 0, window.steps[index + 1]?.rows ?? window.wantedCount);
      entities = gateEntities(stillNeeded(entities), () => {
        const before = clusters.at(-1) ?? { centroids: toMatrix(global) };
        const now = evolveClusters(convolved, step.active, before, settings);
        clusters.push(now);
        const informed = passMessages(now.vectors, correlate(now.vectors));
        const update = tf.matMul<tf.Tensor2D>(stillNeeded(now.memberships), informed);
        return settings.ownEvents ? tf.add(update, stillNeeded(convolved)) : update;
      });
      // A relation without events is its own update, so the gate would leave it as it is.
      const used = gatherRows(relations, step.relations);
      const gated = gateRelations(used, () => poolRelations(convolved, used, step));
      relations = addToRows(relations, step.relations, tf.sub(gated, used));
      entityStates.push(tf.slice(entities, 0, window.wantedCount));
      relationStates.push(relations);
    }
    const code = codeFor(window.steps.length);
    const changes = tf.sub<tf.Tensor2D>(attendRelations(relationStates, code), startRelations);
    return {
      entities: attendEntities(entityStates, code),
      relations: addToRows(allRelations, window.relations, changes),
      clusters,
    };
  };
}
