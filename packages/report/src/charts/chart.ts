export interface Axis {
  readonly label?: string;
  /** Values are Unix seconds, to be shown as dates. */
  readonly dates?: boolean;
  /** A logarithmic scale, for values above 0. */
  readonly log?: boolean;
  /** Leaves out the ticks, as for a map. */
  readonly hidden?: boolean;
}

export interface Series {
  readonly name: string;
  /** Default 1, 2, 3, … */
  readonly x?: ArrayLike<number>;
  /** A value that is not finite is left out. */
  readonly y: ArrayLike<number>;
  /** Text beside each point. */
  readonly labels?: readonly string[];
}

export interface Chart {
  /** Bars stand side by side, and areas are stacked. */
  readonly kind: 'line' | 'bar' | 'scatter' | 'area';
  readonly title: string;
  readonly note?: string;
  readonly series: readonly Series[];
  readonly x?: Axis;
  readonly y?: Axis;
  /** Names for the positions 1, 2, 3, … along x. */
  readonly categories?: readonly string[];
  /** A labelled upright line, such as the chosen K. */
  readonly mark?: { readonly x: number; readonly label: string };
}
