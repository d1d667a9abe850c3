/** The longer side of the map. */
export const MAP_SIZE = 4000;

/** The page's data. A `Packed` is gzipped bytes in base 64, with an entry for each listed node. */
type Packed = string;

export interface PackedData {
  readonly isTimeline: boolean;
  readonly periods: readonly string[];
  /** JSON. */
  readonly ids: Packed;
  readonly home: Packed;
  readonly eventCounts: Packed;
  /** Percentages. */
  readonly confidence?: Packed;
  /** A cluster for each period. */
  readonly paths: Packed;
  readonly map: {
    readonly width: number;
    readonly height: number;
    readonly labels: readonly { cluster: number; x: number; y: number }[];
    readonly positions: Packed;
  };
}
