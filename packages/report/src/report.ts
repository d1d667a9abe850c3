import type { ClusterChange } from '@driftgraph/clustering';
import type { Matrix } from '@driftgraph/core';
import type { Chart } from './charts/chart.ts';

/** A TemporalGraph fits. */
export interface Events {
  readonly ids: readonly string[];
  readonly sources: Int32Array;
  readonly targets: Int32Array;
  /** In rising order. */
  readonly times: Float64Array;
}

/** One fixed partition. */
export interface Communities {
  readonly assignments: Int32Array;
  /** Places the nodes on the map. Without it, they are placed by whom they meet. */
  readonly embeddings?: Matrix;
  readonly confidence?: ArrayLike<number>;
}

/** A partition for each window, as `trackCommunities` gives them. */
export interface Timeline {
  readonly windows: readonly {
    readonly start: number;
    readonly end: number;
    /** Each node's cluster, or −1 where it is absent. */
    readonly assignments: Int32Array;
  }[];
  readonly changes: readonly (ClusterChange & { readonly window: number })[];
}

export interface Table {
  readonly title: string;
  readonly note?: string;
  readonly header?: readonly string[];
  readonly rows: readonly (readonly (string | number)[])[];
}

/** What a page shows. Every part but the title may be left out, and all text stays text. */
export interface Report {
  readonly title: string;
  readonly subtitle?: string;
  /** A few headline figures, by name. */
  readonly figures?: Readonly<Record<string, string | number>>;
  /** The events, and the clusters found in them. */
  readonly clustering?: {
    readonly graph: Events;
    readonly result: Communities | Timeline;
    /** Times are Unix seconds, to be shown as dates. */
    readonly dates?: boolean;
  };
  readonly charts?: readonly Chart[];
  readonly tables?: readonly Table[];
}
