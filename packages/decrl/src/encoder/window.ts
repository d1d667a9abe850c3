import { inverseOf, type Timeline } from '@driftgraph/forecast/internal';
import { Numbering } from '../numbering.ts';
import type { Settings } from '../settings.ts';

/** Weighted sums of rows: out[to[i]] += weights[i] × table[from[i]]. */
export interface Links {
  readonly from: Int32Array;
  readonly to: Int32Array;
  readonly weights: Float32Array;
}

/** One snapshot of a window. Entities go by their rows. */
export interface WindowStep {
  /** How many of the leading rows are still needed. */
  readonly rows: number;
  /** A_t, the entities with an event. */
  readonly active: Int32Array;
  /** Means over each active entity's incoming events: of their subjects, and of their relations. */
  readonly neighbours: Links;
  readonly edges: Links;
  /** The relations with an event, as rows of the window's. */
  readonly relations: Int32Array;
  /** From each of those relations' entities to its place among them, weighted by `ownShares`. */
  readonly members: Links;
  /** For each of those relations, 1 / (1 + its number of entities). */
  readonly ownShares: Float32Array;
}

/** All about a window that no weight affects. */
export interface Window {
  /** The wanted entities, then the others by latest activity, so that each step needs a prefix. */
  readonly entities: Int32Array;
  readonly wantedCount: number;
  /** The directed relations with an event in the window. The others keep their vectors. */
  readonly relations: Int32Array;
  /** Oldest first. */
  readonly steps: WindowStep[];
}

/** A larger snapshot is thinned evenly to this many facts, which bounds a step's memory. */
export const MOST_FACTS = 8192;

function planStep(
  timeline: Timeline,
  snapshot: number,
  numbering: Numbering,
  relationRows: Numbering,
): WindowStep {
  const { graph, offsets, relationCount } = timeline;
  const factCount = (offsets[snapshot + 1] - offsets[snapshot]) / 2;
  const kept = Math.min(factCount, MOST_FACTS);
  const events = new Int32Array(2 * kept).map(
    (_, at) => offsets[snapshot] + 2 * Math.floor(((at >> 1) * factCount) / kept) + (at & 1),
  );
  const subjects = events.map((event) => numbering.rowOf(graph.sources[event]));
  const relations = events.map((event) => timeline.relations[event]);
  const active = new Numbering();
  const places = subjects.map((_, at) => active.rowOf(subjects[at ^ 1]));
  const degrees = new Float32Array(active.items.length);
  for (const place of places) degrees[place]++;
  const weights = new Float32Array(places).map((place) => 1 / degrees[place]);

  const directed = 2 * relationCount;
  const members = new Set<number>();
  relations.forEach((relation, at) => {
    members.add(subjects[at] * directed + relation);
    members.add(subjects[at] * directed + inverseOf(relation, relationCount));
  });
  const codes = Float64Array.from(members);
  const used = new Numbering();
  const to = new Int32Array(codes.map((code) => used.rowOf(code % directed)));
  const sizes = new Float32Array(used.items.length).fill(1);
  for (const relation of to) sizes[relation]++;
  const ownShares = sizes.map((size) => 1 / size);
  return {
    rows: numbering.items.length,
    active: Int32Array.from(active.items),
    neighbours: { from: subjects, to: places, weights },
    edges: { from: relationRows.rowsOf(relations), to: places, weights },
    relations: relationRows.rowsOf(Int32Array.from(used.items)),
    members: {
      from: new Int32Array(codes.map((code) => code / directed)),
      to,
      weights: new Float32Array(to).map((relation) => ownShares[relation]),
    },
    ownShares,
  };
}

/** The window before `snapshot`, for the `wanted` entities, which are all different. */
export function planWindow(
  timeline: Timeline,
  snapshot: number,
  wanted: ArrayLike<number>,
  { window, fitAll }: Settings,
): Window {
  const numbering = new Numbering();
  numbering.rowsOf(Int32Array.from(wanted));
  for (let entity = 0; fitAll && entity < timeline.graph.nodeCount; entity++) {
    numbering.rowOf(entity);
  }
  const relations = new Numbering();
  const steps = Array.from({ length: Math.min(window, snapshot) }, (_, back) =>
    planStep(timeline, snapshot - 1 - back, numbering, relations),
  );
  return {
    entities: Int32Array.from(numbering.items),
    wantedCount: wanted.length,
    relations: Int32Array.from(relations.items),
    steps: steps.reverse(),
  };
}
