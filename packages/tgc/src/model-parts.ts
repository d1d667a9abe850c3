import type { Backbone } from '@driftgraph/backbone';
import type { Communities } from '@driftgraph/clustering';
import { createMatrix } from '@driftgraph/core';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import type { TgcSettings } from './settings.ts';
import type { Trained } from './training-run.ts';

/** All that a fitted model holds. */
export interface ModelParts extends Trained {
  readonly graph: TemporalGraph;
  /** Only `update` needs it. */
  readonly backbone?: Backbone;
  readonly settings: TgcSettings;
  readonly communities: Communities;
  readonly seconds: Record<string, number>;
}

/** The embedding of a model without a backbone has no columns. */
export function withoutEmbedding({ nodeCount }: TemporalGraph): Trained {
  const none = createMatrix(nodeCount, 0);
  return {
    start: none,
    embeddings: none,
    encoderState: {},
    log: { steps: 0, samples: 0, losses: [] },
  };
}
