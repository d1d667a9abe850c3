import type { CommunityTimeline } from '@driftgraph/tgc';
import { type Scores, scoreTimeline } from './score.ts';

export interface TrackSummary {
  nodes: number;
  events: number;
  windows: number;
  /** The number of ids, over all windows. */
  clusters: number;
  hasStructure: boolean;
  /** The rows of `changes.csv`: the sum of the next five. */
  changes: number;
  births: number;
  deaths: number;
  merges: number;
  splits: number;
  moves: number;
  /** Whether times are Unix seconds. Each window then has its start as a `date` too. */
  dates: boolean;
  byWindow: {
    start: number;
    end: number;
    date?: string;
    events: number;
    clusters: number;
    changes: number;
  }[];
  metrics?: Scores;
  seconds: Record<string, number>;
}

/** Writes a time as a date, if the times are dates. */
export type DateFormat = ((time: number) => string) | undefined;

function scoreWindows({ graph: { ids }, windows }: CommunityTimeline, labels: Map<string, string>) {
  const labellings = windows.map(({ assignments }) => {
    const rows = ids.map((id, node) => [id, assignments[node]] as const);
    return new Map(rows.filter(([, cluster]) => cluster >= 0));
  });
  return scoreTimeline(labellings, labels);
}

export function summariseTimeline(
  timeline: CommunityTimeline,
  format: DateFormat,
  labels?: Map<string, string>,
): Omit<TrackSummary, 'seconds'> {
  const { graph, windows, changes, hasStructure } = timeline;
  const used = new Set<number>();
  const byWindow = windows.map(({ start, end, eventCount, assignments }) => {
    const ids = new Set(assignments);
    ids.delete(-1);
    for (const id of ids) used.add(id);
    return {
      start,
      end,
      date: format?.(start),
      events: eventCount,
      clusters: ids.size,
      changes: 0,
    };
  });
  const counts = { births: 0, deaths: 0, merges: 0, splits: 0, moves: 0 };
  for (const { kind, window } of changes) {
    counts[`${kind}s`]++;
    byWindow[window].changes++;
  }
  return {
    nodes: graph.nodeCount,
    events: graph.eventCount,
    windows: windows.length,
    clusters: used.size,
    hasStructure,
    changes: changes.length,
    ...counts,
    byWindow,
    dates: format !== undefined,
    metrics: labels && scoreWindows(timeline, labels),
  };
}
