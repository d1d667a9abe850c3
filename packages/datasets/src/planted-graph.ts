import { checkInteger, checkNumber, InputError, Random } from '@driftgraph/core';
import {
  createAliasTable,
  drawAlias,
  graphFromColumns,
  type TemporalGraph,
} from '@driftgraph/temporal-graph';

export interface PlantedOptions {
  /** Default 1,000. */
  nodes?: number;
  /** Default 20 for each node. */
  events?: number;
  /** How many of equal size, or their relative sizes, such as `[5, 3, 1]`. Default 4, if they fit. */
  communities?: number | readonly number[];
  /** The share of events that join two different communities. Default 0.1. */
  mixing?: number;
  /** From 0, where all nodes are equally active, to 1, where activity follows Zipf's law. Default 0. */
  skew?: number;
  directed?: boolean;
  seed?: number;
}

export interface LabelledGraph {
  readonly graph: TemporalGraph;
  /** From node id to class. */
  readonly labels: Map<string, string>;
}

/** Community `c` has the seats from `bounds[c]` up to `bounds[c + 1]`, and at least two. */
export function communityBounds(
  nodes: number,
  communities: number | readonly number[] = Math.min(4, nodes >> 1),
): number[] {
  const count = typeof communities === 'number' ? communities : communities.length;
  checkInteger('communities', count, 1, Math.floor(nodes / 2));
  const shares = typeof communities === 'number' ? new Array(count).fill(1) : communities;
  const total = shares.reduce((sum, share) => sum + checkNumber('A community size', share), 0);
  const bounds = [0];
  let before = 0;
  for (const share of shares) {
    before += share;
    const bound = Math.round((nodes * before) / total);
    if (!(bound - bounds[bounds.length - 1] >= 2)) {
      throw new InputError('Each community needs at least 2 nodes. Add nodes, or even the sizes.');
    }
    bounds.push(bound);
  }
  return bounds;
}

/**
 * Random events among planted communities, at the times 0, 1, 2 and so on, with no self-loops.
 * Ids are `n0`, `n1`, … and say nothing of the community. With as many events as nodes, or more,
 * every node has one.
 *
 * @example const { graph, labels } = plantedGraph({ nodes: 200, communities: 4, mixing: 0.2 })
 */
export function plantedGraph(options: PlantedOptions = {}): LabelledGraph {
  const nodes = checkInteger('nodes', options.nodes ?? 1000, 2, 2 ** 24);
  const events = checkInteger('events', options.events ?? 20 * nodes, 1, 2 ** 28);
  const mixing = checkNumber('mixing', options.mixing ?? 0.1, 0, 1);
  const skew = checkNumber('skew', options.skew ?? 0, 0, 1);
  const bounds = communityBounds(nodes, options.communities);
  const random = new Random(options.seed);

  const nodeAt = random.shuffle(Int32Array.from({ length: nodes }, (_, seat) => seat));
  const communityAt = new Int32Array(nodes);
  const activity = Float64Array.from(nodeAt, (node) => (node + 1) ** -skew);
  const everyone = createAliasTable(activity);
  const members = bounds.slice(1).map((end, community) => {
    communityAt.fill(community, bounds[community], end);
    return createAliasTable(activity.subarray(bounds[community], end));
  });

  const drawPartner = (seat: number): number => {
    const community = communityAt[seat];
    const crosses = members.length > 1 && random.next() < mixing;
    for (;;) {
      const partner = crosses
        ? drawAlias(everyone, random.next())
        : bounds[community] + drawAlias(members[community], random.next());
      if (crosses ? communityAt[partner] !== community : partner !== seat) return partner;
    }
  };

  const seats = new Int32Array(events);
  for (let event = 0; event < events; event++) {
    seats[event] = event < nodes && nodes <= events ? event : drawAlias(everyone, random.next());
  }
  const sources = random.shuffle(seats);
  const targets = new Int32Array(events);
  const times = new Int32Array(events);
  for (let event = 0; event < events; event++) {
    targets[event] = nodeAt[drawPartner(sources[event])];
    sources[event] = nodeAt[sources[event]];
    times[event] = event;
  }

  const ids = Array.from({ length: nodes }, (_, node) => `n${node}`);
  const classOf = new Array<string>(nodes);
  for (let seat = 0; seat < nodes; seat++) classOf[nodeAt[seat]] = String(communityAt[seat]);
  return {
    graph: graphFromColumns({ ids, sources, targets, times, directed: options.directed }),
    labels: new Map(ids.map((id, node) => [id, classOf[node]])),
  };
}
