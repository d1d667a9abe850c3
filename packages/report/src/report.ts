import type { Matrix } from '@driftgraph/core';
import type { Chart } from './charts/chart.ts';
import type { Clock } from './clock.ts';

/** A TemporalGraph fits. */
export interface Events {
  readonly ids: readonly string[];
  readonly sources: Int32Array;
  readonly targets: Int32Array;
  /** In rising order. */
  readonly times: Float64Array;
  readonly directed?: boolean;
  readonly weights?: Float32Array;
}

/** A `ClusterChange` fits. */
export interface Change {
  readonly kind: 'birth' | 'death' | 'merge' | 'split' | 'move';
  readonly from: readonly number[];
  readonly to: readonly number[];
  readonly size: number;
  readonly node?: number;
  readonly window?: number;
  readonly confidence?: number;
}

/** One fixed partition. What `findCommunities` gives fits, and so does a `TgcModel`. */
export interface Communities {
  readonly assignments: Int32Array;
  readonly confidence?: ArrayLike<number>;
  readonly hasStructure?: boolean;
  /** Nested partitions, the coarsest first, and the place of `assignments` among them. */
  readonly levels?: readonly {
    readonly assignments: Int32Array;
    readonly inside?: number;
    readonly insideByChance?: number;
  }[];
  readonly level?: number;
  /** The same number of slots for each node. −1 marks an empty one. */
  readonly posteriors?: { readonly clusters: Int32Array; readonly shares: Float32Array };
  /** What the last update changed. */
  readonly changes?: readonly Change[];
  /** Where a model keeps its levels and posteriors. */
  readonly communities?: Communities;
  /** A model has them. The page does not use them. */
  readonly embeddings?: Matrix;
}

/** A partition for each window, as `trackCommunities` gives them. */
export interface Timeline {
  readonly windows: readonly {
    readonly start: number;
    readonly end: number;
    /** Each node's community, or −1 where it is absent. */
    readonly assignments: Int32Array;
  }[];
  readonly changes: readonly Change[];
  readonly hasStructure?: boolean;
}

/** The events, and the communities found in them. */
export interface Clustering extends Clock {
  readonly graph: Events;
  readonly result: Communities | Timeline;
  /** By id. They name the communities. */
  readonly labels?: ReadonlyMap<string, string>;
  /** The file that has the community of every node, for a page that leaves some out. */
  readonly file?: string;
}

export interface Happening {
  readonly subject: string;
  readonly relation?: string;
  readonly object: string;
}

/** What a forecaster's `predict` gives fits. */
export interface Prediction extends Happening {
  /** That it happens in the time that the forecast covers. */
  readonly chance: number;
  /** How often it has happened. */
  readonly occurrences: number;
  /** Earlier events that speak for it. */
  readonly support: readonly (Happening & { readonly time: number })[];
}

export interface Forecast extends Clock {
  /** The time of the last known event, and the end of what is forecast if that is no snapshot. */
  readonly after: number;
  readonly until?: number;
  /** An event has no sender and receiver. */
  readonly undirected?: boolean;
  readonly likeliest: readonly Prediction[];
  /** The likeliest events of each of some subjects, out of `entityCount`. */
  readonly bySubject: readonly (readonly [subject: string, predictions: readonly Prediction[]])[];
  readonly entityCount: number;
  /** The most surprising of the last `recentCount` events. `surprise` is in bits. */
  readonly surprising: readonly (Happening & {
    readonly time: number;
    readonly surprise: number;
  })[];
  readonly recentCount: number;
}

export interface Table {
  readonly title: string;
  readonly note?: string;
  readonly header?: readonly string[];
  readonly rows: readonly (readonly (string | number)[])[];
}

export interface Exhibits {
  readonly charts?: readonly Chart[];
  readonly tables?: readonly Table[];
}

/** What a page shows. Every part but the title may be left out, and all text stays text. */
export interface Report extends Exhibits {
  readonly title: string;
  readonly subtitle?: string;
  /** A few headline figures, by name. */
  readonly figures?: Readonly<Record<string, string | number>>;
  /** Paragraphs for the opening. The first sentence of each is set in bold. */
  readonly findings?: readonly string[];
  readonly clustering?: Clustering;
  readonly forecast?: Forecast;
  /** More charts and tables, folded away at the end. */
  readonly details?: Exhibits;
}
