/** Offsets are whole numbers, of which this many make a disc's radius. */
export const OFFSET_STEPS = 500;

/** A cluster's place on a map that is 1 wide. It has this radius when it has `size` nodes. */
interface ClusterDisc {
  readonly cluster: number;
  readonly size: number;
  readonly x: number;
  readonly y: number;
  readonly radius: number;
}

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
    readonly height: number;
    readonly discs: readonly ClusterDisc[];
    readonly offsets: Packed;
  };
}
