import { checkInteger, checkNumber, InputError, Random } from '@driftgraph/core';
import {
  createAliasTable,
  drawAlias,
  graphFromColumns,
  type TemporalGraph,
} from '@driftgraph/temporal-graph';
import { communityBounds, type PlantedOptions } from './planted-graph.ts';

/**
 * What happens to a community at the start of a window, or part of the way through, as at 3.5.
 * A split gives half of its nodes the next unused number. Before a birth and after a death the
 * community's nodes have no events.
 */
export type PlantedChange = { readonly window: number; readonly community: number } & (
  | { readonly kind: 'merge'; readonly into: number }
  | { readonly kind: 'split' | 'birth' | 'death' }
);

export interface DriftingOptions extends PlantedOptions {
  /** The number of equal windows. Default 10. */
  windows?: number;
  /** The share of nodes that move to another community once, at a random time. Default 0.2. */
  migration?: number;
  changes?: readonly PlantedChange[];
}

export interface DriftingGraph {
  readonly graph: TemporalGraph;
  /** For each window, each node's community at its middle, or −1 where it is unborn or dead. */
  readonly truth: readonly Int32Array[];
}

/** Who is in which community, as time goes by. */
class Membership {
  readonly communityOf: Int32Array;
  readonly #sizes: number[];
  readonly #silent: Set<number>;
  readonly #random: Random;
  #activeNodes = 0;

  constructor(bounds: number[], unborn: number[], random: Random) {
    this.communityOf = new Int32Array(bounds[bounds.length - 1]);
    this.#sizes = bounds.slice(1).map((end, community) => {
      this.communityOf.fill(community, bounds[community], end);
      return end - bounds[community];
    });
    this.#random = random;
    this.#silent = new Set(unborn);
    random.shuffle(this.communityOf);
    this.#countActive();
  }

  #living(): number[] {
    return [...this.#sizes.keys()].filter((id) => this.#sizes[id] > 0 && !this.#silent.has(id));
  }

  #countActive(): void {
    this.#activeNodes = this.#living().reduce((sum, id) => sum + this.#sizes[id], 0);
  }

  #move(node: number, community: number): void {
    this.#sizes[this.communityOf[node]]--;
    this.#sizes[community]++;
    this.communityOf[node] = community;
  }

  isActive(node: number): boolean {
    return !this.#silent.has(this.communityOf[node]);
  }

  /** The chance that the node's next event leaves its community, given who there is to meet. */
  chanceToCross(node: number, mixing: number): number {
    const size = this.#sizes[this.communityOf[node]];
    return size === 1 ? 1 : size === this.#activeNodes ? 0 : mixing;
  }

  checkAlive(): void {
    if (this.#activeNodes < 2) throw new InputError('Some community must be alive at all times.');
  }

  migrate(node: number): void {
    const others = this.#living().filter((id) => id !== this.communityOf[node]);
    if (!this.isActive(node) || others.length === 0) return;
    this.#move(node, others[this.#random.below(others.length)]);
  }

  apply(change: PlantedChange): void {
    const { kind, community, window } = change;
    for (const id of kind === 'merge' ? [community, change.into] : [community]) {
      if (!(this.#sizes[id] > 0)) {
        throw new InputError(`There is no community ${id} for the ${kind} in window ${window}.`);
      }
    }
    const members = [...this.communityOf.keys()].filter((n) => this.communityOf[n] === community);
    if (kind === 'birth') this.#silent.delete(community);
    if (kind === 'death') this.#silent.add(community);
    if (kind === 'merge') for (const node of members) this.#move(node, change.into);
    if (kind === 'split') {
      const child = this.#sizes.push(0) - 1;
      const half = this.#random.shuffle(members).slice(0, members.length >> 1);
      for (const node of half) this.#move(node, child);
    }
    this.#countActive();
  }
}

/**
 * Like `plantedGraph`, but nodes migrate, and communities merge, split, are born and die.
 *
 * @example driftingGraph({ windows: 8, changes: [{ kind: 'split', window: 4, community: 0 }] })
 */
export function driftingGraph(options: DriftingOptions = {}): DriftingGraph {
  const nodes = checkInteger('nodes', options.nodes ?? 1000, 2, 2 ** 24);
  const windows = checkInteger('windows', options.windows ?? 10);
  const events = checkInteger('events', options.events ?? 4 * nodes * windows, windows, 2 ** 28);
  const mixing = checkNumber('mixing', options.mixing ?? 0.1, 0, 1);
  const skew = checkNumber('skew', options.skew ?? 0, 0, 1);
  const migration = checkNumber('migration', options.migration ?? 0.2, 0, 1);
  const { changes = [] } = options;
  const random = new Random(options.seed);
  const membership = new Membership(
    communityBounds(nodes, options.communities),
    changes.filter(({ kind }) => kind === 'birth').map(({ community }) => community),
    random,
  );
  const { communityOf } = membership;

  const truth: Int32Array[] = [];
  const snapshot = () => truth.push(communityOf.map((id, n) => (membership.isActive(n) ? id : -1)));
  const movers = random.shuffle([...communityOf.keys()]).slice(0, Math.round(migration * nodes));
  const agenda = [
    ...changes.map((change) => ({
      at: checkNumber(`The window of a ${change.kind}`, change.window, 0, windows),
      act: () => membership.apply(change),
    })),
    ...movers.map((node) => ({ at: windows * random.next(), act: () => membership.migrate(node) })),
    ...Array.from({ length: windows }, (_, window) => ({ at: window + 0.5, act: snapshot })),
  ].sort((a, b) => a.at - b.at);

  const activity = createAliasTable(Float64Array.from(communityOf, (_, n) => (n + 1) ** -skew));
  const drawNode = (fits: (node: number) => boolean): number => {
    for (;;) {
      const node = drawAlias(activity, random.next());
      if (fits(node) && membership.isActive(node)) return node;
    }
  };
  const [sources, targets, times] = [0, 1, 2].map(() => new Int32Array(events));
  let done = 0;
  for (let event = 0; event < events; event++) {
    while (agenda[done]?.at <= ((event + 0.5) * windows) / events) agenda[done++].act();
    membership.checkAlive();
    const source = drawNode(() => true);
    const crosses = random.next() < membership.chanceToCross(source, mixing);
    sources[event] = source;
    targets[event] = drawNode(
      (node) => node !== source && (communityOf[node] !== communityOf[source]) === crosses,
    );
    times[event] = event;
  }
  const ids = Array.from(communityOf, (_, node) => `n${node}`);
  const graph = graphFromColumns({ ids, sources, targets, times, directed: options.directed });
  return { graph, truth };
}
