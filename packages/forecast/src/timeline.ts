import { type Facts, TemporalGraph } from '@driftgraph/temporal-graph';

/**
 * Facts as events in numbered snapshots, with repeats dropped. Each even event (s, r, o) is followed
 * by its inverse (o, r + R, s), so there are 2R directed relations.
 */
export interface Timeline {
  /** The events from subject to object. Their times are their snapshots' numbers. */
  readonly graph: TemporalGraph;
  readonly relations: Int32Array;
  /** R */
  readonly relationCount: number;
  /** When each snapshot starts, in the facts' own unit. */
  readonly times: readonly number[];
  /** Snapshot `t` is the events from `offsets[t]` to `offsets[t + 1]` − 1. */
  readonly offsets: readonly number[];
  /** Each fact's even event. */
  readonly eventOf: Int32Array;
}

/** The start of the snapshot that holds `time`. Without `every`, each time is a snapshot. */
export const snapshotStart = (time: number, every?: number): number =>
  // The margin keeps 0.3 out of the snapshot before it when `every` is 0.1.
  every ? Math.floor(time / every + 1e-9) * every : time;

export const inverseOf = (relation: number, relationCount: number): number =>
  relation < relationCount ? relation + relationCount : relation - relationCount;

export function buildTimeline(facts: Facts, every?: number): Timeline {
  const { subjects, objects, relationCount, factCount } = facts;
  const starts = facts.times.map((time) => snapshotStart(time, every));
  const compare = (a: number, b: number) =>
    starts[a] - starts[b] ||
    subjects[a] - subjects[b] ||
    objects[a] - objects[b] ||
    facts.relations[a] - facts.relations[b];
  const order = subjects.map((_, fact) => fact).sort(compare);

  const [sources, targets, relations] = [0, 1, 2].map(() => new Int32Array(2 * factCount));
  const snapshots = new Float64Array(2 * factCount);
  const eventOf = new Int32Array(factCount);
  const times: number[] = [];
  const offsets: number[] = [];
  let count = 0;
  order.forEach((fact, position) => {
    if (starts[fact] !== times.at(-1)) {
      times.push(starts[fact]);
      offsets.push(count);
    }
    if (position === 0 || compare(fact, order[position - 1]) !== 0) {
      sources[count] = targets[count + 1] = subjects[fact];
      targets[count] = sources[count + 1] = objects[fact];
      relations[count] = facts.relations[fact];
      relations[count + 1] = facts.relations[fact] + relationCount;
      snapshots[count] = snapshots[count + 1] = times.length - 1;
      count += 2;
    }
    eventOf[fact] = count - 2;
  });
  offsets.push(count);
  const ids = facts.entityNames;
  const graph = new TemporalGraph({ ids, sources, targets, times: snapshots, directed: true });
  return {
    graph: graph.slice(0, count),
    relations: relations.subarray(0, count),
    relationCount,
    times,
    offsets,
    eventOf,
  };
}
