import type { Backbone } from '@driftgraph/backbone';
import type { ClusterCountChoice, Grouping } from '@driftgraph/clustering';
import type { Matrix } from '@driftgraph/core';
import type { TemporalGraph } from '@driftgraph/temporal-graph';
import type { TgcSettings } from './options.ts';
import type { Trained } from './training-run.ts';

/** All that a fitted model holds. */
export interface ModelParts extends Trained {
  readonly graph: TemporalGraph;
  /** Only `update` needs it. */
  readonly backbone?: Backbone;
  readonly settings: TgcSettings;
  readonly start: Matrix;
  readonly choice?: ClusterCountChoice;
  readonly grouping: Grouping;
  readonly seconds: Record<string, number>;
}
