import type { Clock } from '../clock.ts';
import type { Activity } from '../profile/activity.ts';
import type { Profile } from '../profile/profile.ts';
import type { Ties } from '../profile/ties.ts';
import type { Change, Exhibits, Forecast } from '../report.ts';

/** Each node's main partners, the commonest first: those of `node` start at `offsets[node]`. */
export interface Partners {
  /** How many it has in all. */
  readonly counts: Int32Array;
  readonly offsets: Int32Array;
  readonly nodes: Int32Array;
  readonly events: Int32Array;
  /** Of those events, the ones that the node sent. Only a directed graph has them. */
  readonly sent?: Int32Array;
}

/** Confidences are in parts of this, as the run's files have four decimals. −1 is for none. */
export const CERTAIN = 10_000;

export interface Moves {
  readonly nodes: Int32Array;
  readonly windows: Int32Array;
  readonly from: Int32Array;
  readonly to: Int32Array;
  readonly confidence: Int32Array;
}

/** Long ids would make up most of a page of many communities, so a listed leader is its number. */
export interface PackedProfile extends Omit<Profile, 'name' | 'leaders'> {
  readonly leaders: readonly (number | string)[];
}

/** The communities and the nodes, which are numbered by their place in `ids`. */
export interface Explored {
  readonly clock: Clock;
  readonly directed: boolean;
  readonly weighted: boolean;
  readonly ids: readonly string[];
  readonly labels?: readonly string[];
  readonly events: Int32Array;
  readonly first: Float64Array;
  readonly last: Float64Array;
  readonly partners: Partners;
  /** One for each window, or a single one. Each but the first is packed as its difference from the one before. */
  readonly partitions: readonly Int32Array[];
  readonly windows?: readonly { start: number; end: number; events: number }[];
  readonly confidence?: Int32Array;
  readonly posteriors?: { readonly clusters: Int32Array; readonly shares: Int32Array };
  readonly levels: readonly Int32Array[];
  readonly level: number;
  readonly communities: readonly PackedProfile[];
  readonly ties: Ties;
  readonly activity: Activity;
  /** The changes of whole communities. */
  readonly regroupings: readonly Change[];
  readonly moves: Moves;
}

/** What the page's script is given as plain JSON, beside a packed `Explored`. */
export interface PageData extends Exhibits {
  readonly details?: Exhibits;
  readonly forecast?: Forecast;
}
