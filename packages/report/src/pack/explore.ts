import { formatCount } from '@driftgraph/core';
import { inSpans, type Work } from '@driftgraph/core/internal';
import { quickselect } from 'd3-array';
import type { Profiles } from '../profile/profile.ts';
import type { Ties } from '../profile/ties.ts';
import type { Change, Clustering, Communities, Events } from '../report.ts';
import { CERTAIN, type Explored, type Moves } from './page-data.ts';
import { mainPartners } from './partners.ts';

/** Together these keep a page under about 15 MB. */
const MOST = {
  nodes: 150_000,
  nodesByWindows: 8_000_000,
  partners: 750_000,
  partnersOfOne: 50,
  ties: 100_000,
  moves: 200_000,
};

/** The positions of the `limit` greatest values, in rising order. Of equal ones, the first are kept. */
function* greatestOf(values: Int32Array | Float64Array, limit: number): Work<Int32Array> {
  let kept: number[] = [];
  let least = -Infinity;
  const trim = () => {
    if (kept.length <= limit) return;
    quickselect(
      kept,
      limit - 1,
      0,
      kept.length - 1,
      (a, b) => values[Number(b)] - values[Number(a)] || Number(a) - Number(b),
    );
    kept = kept.slice(0, limit);
    least = values[kept[limit - 1]];
  };
  yield* inSpans(values.length, (first, end) => {
    for (let at = first; at < end; at++) if (values[at] > least) kept.push(at);
    if (kept.length > 2 * limit) trim();
  });
  trim();
  return Int32Array.from(kept).sort();
}

/** The `rows` of a table that is `width` wide. */
function pick<Column extends Int32Array | Float64Array>(
  column: Column,
  rows: Int32Array,
  width = 1,
): Column {
  if (column.length === rows.length * width) return column;
  return column.slice(0, rows.length * width).map((_, at) => {
    return column[rows[Math.floor(at / width)] * width + (at % width)];
  }) as Column;
}

/** The `rows` of a table of shares that is `width` wide, as whole parts. */
function inParts(shares: ArrayLike<number>, rows: Int32Array, width = 1): Int32Array {
  return new Int32Array(rows.length * width).map((_, at) =>
    Math.round(CERTAIN * shares[rows[Math.floor(at / width)] * width + (at % width)]),
  );
}

function* measureNodes({ ids, sources, targets, times }: Events) {
  const events = new Int32Array(ids.length);
  const [first, last] = [0, 1].map(() => new Float64Array(ids.length));
  yield* inSpans(times.length, (start, end) => {
    for (let event = start; event < end; event++) {
      const source = sources[event];
      const target = targets[event];
      if (events[source]++ === 0) first[source] = times[event];
      if (source !== target && events[target]++ === 0) first[target] = times[event];
      last[source] = last[target] = times[event];
    }
  });
  return { events, first, last };
}

function differences(partitions: readonly Int32Array[]): Int32Array[] {
  return partitions.map((partition, window) => {
    if (window === 0) return partition;
    const [before, difference] = [partitions[window - 1], partition.slice()];
    for (let node = 0; node < difference.length; node++) difference[node] -= before[node];
    return difference;
  });
}

function* heaviestTies({ from, to, events, weights }: Ties): Work<Ties> {
  const rows = yield* greatestOf(weights, MOST.ties);
  return {
    from: pick(from, rows),
    to: pick(to, rows),
    events: pick(events, rows),
    weights: pick(weights, rows),
  };
}

function* surestMoves(all: readonly Change[], placeOf: Int32Array): Work<Moves> {
  const moves = all.filter(({ node = 0 }) => placeOf[node] >= 0);
  const confidence = Int32Array.from(moves, (move) =>
    Math.round(CERTAIN * (move.confidence ?? -1 / CERTAIN)),
  );
  const rows = yield* greatestOf(confidence, MOST.moves);
  const column = (value: (move: Change) => number) => rows.map((row) => value(moves[row]));
  return {
    nodes: column(({ node = 0 }) => placeOf[node]),
    windows: column(({ window = 0 }) => window),
    from: column(({ from }) => from[0]),
    to: column(({ to }) => to[0]),
    confidence: pick(confidence, rows),
  };
}

function fixedParts(result: Communities, listed: Int32Array) {
  const { assignments, confidence, posteriors, levels = [], level = 0 } = result;
  const slots = (posteriors?.clusters.length ?? 0) / assignments.length;
  return {
    confidence: confidence && inParts(confidence, listed),
    posteriors: posteriors && {
      clusters: pick(posteriors.clusters, listed, slots),
      shares: inParts(posteriors.shares, listed, slots),
    },
    levels: levels.map((each) => pick(each.assignments, listed)),
    level,
  };
}

/** What the page holds of a clustering, and a sentence for each thing that it leaves out. */
export function* explore(
  clustering: Clustering,
  profiles: Profiles,
): Work<{ explored: Explored; omissions: string[] }> {
  const { graph, result, labels, file, dates, timeZone, elapsed } = clustering;
  const { spans, activity } = profiles;
  const { events, first, last } = yield* measureNodes(graph);
  const listed = yield* greatestOf(
    events,
    Math.min(MOST.nodes, Math.ceil(MOST.nodesByWindows / spans.length)),
  );
  const placeOf = new Int32Array(graph.ids.length).fill(-1);
  for (let place = 0; place < listed.length; place++) placeOf[listed[place]] = place;
  const isWhole = listed.length === graph.ids.length;
  const ids = isWhole ? graph.ids : Array.from(listed, (node) => graph.ids[node]);
  const partitions = spans.map(({ assignments }) => pick(assignments, listed));
  const present = new Set<number>();
  if (!isWhole) for (const partition of partitions) for (const id of partition) present.add(id);
  const communities = profiles.communities
    .filter(({ id }) => isWhole || present.has(id))
    .map((profile) => ({
      ...profile,
      name: undefined,
      leaders: profiles.leaders[profile.id].map((node) =>
        placeOf[node] < 0 ? graph.ids[node] : placeOf[node],
      ),
    }));
  const { changes = [] } = result;
  const allMoves = changes.filter(({ kind }) => kind === 'move');
  const [moves, ties] = [yield* surestMoves(allMoves, placeOf), yield* heaviestTies(profiles.ties)];
  const partnersEach = Math.min(MOST.partnersOfOne, Math.floor(MOST.partners / listed.length));

  const explored: Explored = {
    clock: { dates, timeZone, elapsed },
    directed: graph.directed === true,
    weighted: graph.weights !== undefined,
    ids,
    labels: labels && ids.map((id) => labels.get(id) ?? ''),
    events: pick(events, listed),
    first: pick(first, listed),
    last: pick(last, listed),
    partners: yield* mainPartners(graph, events, listed, placeOf, partnersEach),
    partitions: differences(partitions),
    ...('windows' in result
      ? {
          levels: [],
          level: 0,
          windows: result.windows.map(({ start, end }, window) => ({
            start,
            end,
            events: spans[window].endEvent - spans[window].firstEvent,
          })),
        }
      : fixedParts(result.communities ?? result, listed)),
    communities,
    ties,
    activity,
    regroupings: changes.filter(({ kind }) => kind !== 'move'),
    moves,
  };
  const cuts = [
    [ids.length, graph.ids.length, 'nodes, the most active', file],
    [communities.length, profiles.communities.length, 'communities', 'communities.csv'],
    [ties.from.length, profiles.ties.from.length, 'ties, the heaviest', 'ties.csv'],
    [moves.nodes.length, allMoves.length, 'moves, the surest of its nodes', 'changes.csv'],
  ] as const;
  const omissions = cuts
    .filter(([kept, all]) => kept < all)
    .map(([kept, all, what, name]) => {
      const rest = file === undefined ? '' : ` All are in ${name}.`;
      return `This page holds ${formatCount(kept)} of the ${formatCount(all)} ${what}.${rest}`;
    });
  return { explored, omissions };
}
