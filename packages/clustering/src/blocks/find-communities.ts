import {
  checkInteger,
  checkOptions,
  counted,
  deriveSeed,
  InputError,
  type Matrix,
  type OptionNames,
  Random,
  RUN_OPTIONS,
  type RunOptions,
  selectRows,
} from '@driftgraph/core';
import { openEndedPause, perform, type Work } from '@driftgraph/core/internal';
import { Arena, checkMemory, resolveThreads, startThreads } from '@driftgraph/kernels/internal';
import { asGraph, type GraphInput, type TemporalGraph } from '@driftgraph/temporal-graph';
import { mostEntries, pairsOf } from '@driftgraph/temporal-graph/internal';
import { arrange } from './arrange.ts';
import { type Communities, communitiesOf, describeLevels, type Level } from './communities.ts';
import { withCount } from './given-count.ts';
import { levelsUnder } from './levels.ts';
import { FEWEST_FOR_BATCHES } from './modularity-moves.ts';
import { largestOf, lookUp, numberBySize, type Partition, scatter } from './partition.ts';
import { assignmentsOf, type Posteriors, renameClusters } from './posteriors.ts';
import { recursInHalf } from './recurrence.ts';
import { posteriorsOf } from './sampling.ts';
import { hasStructure, straysOf, surveyNetwork } from './survey.ts';
import { usualLevel, withLevelsOver } from './usual-level.ts';

export interface CommunityOptions extends RunOptions {
  /** Default `'auto'`: as many as the chosen level has. */
  readonly clusters?: number | 'auto';
  /** The level to report, from 0 for the coarsest. */
  readonly level?: number;
  /**
   * A row for each node, or a function that makes them if they are needed. They draw the borders of
   * levels above the blocks better than ties alone do.
   */
  readonly embedding?: Matrix | (() => Promise<Matrix>);
}

/** About how often a search visits each event and each node, which sets the pace of its progress. */
const USUAL_VISITS = 60;

/** Its id, its posteriors twice, and its labels in the partitions that are alive at once. */
const BYTES_PER_NODE = 250;

const COMMUNITY_OPTIONS: OptionNames<CommunityOptions> = {
  ...RUN_OPTIONS,
  clusters: ['k', 'nClusters', 'communities'],
  level: true,
  embedding: true,
};

/** Refuses a choice of K or of a level that no search could meet. */
export function checkChoiceOfLevel(
  { nodeCount }: TemporalGraph,
  { clusters = 'auto', level }: CommunityOptions,
): void {
  if (level !== undefined) checkInteger('level', level, 0);
  if (clusters === 'auto') return;
  if (level !== undefined) throw new InputError('Give either clusters or level, not both.');
  if (checkInteger('clusters', clusters) > nodeCount) {
    throw new InputError(
      `${clusters} clusters were asked for, but the graph has only ${counted(nodeCount, 'node')}.`,
    );
  }
}

/** The bytes that a search needs in the kernels' memory, and outside it with the graph. */
export function searchMemory(graph: TemporalGraph): [number, number] {
  const entries = mostEntries(graph);
  const graphBytes = (graph.weights ? 20 : 16) * graph.eventCount;
  // Both ends of each event, while the pairs are built.
  const ends = (graph.weights ? 24 : 16) * graph.eventCount;
  return [
    8 * entries + 12 * graph.nodeCount,
    graphBytes + Math.max(ends, 8 * entries) + BYTES_PER_NODE * graph.nodeCount,
  ];
}

/** The posteriors in the order of the graph's nodes, under the numbers that `assignments` gives their communities. */
function restore(
  arranged: Posteriors,
  places: Int32Array,
  assignments: Int32Array,
): Work<Posteriors> {
  const labels = lookUp(assignmentsOf(arranged), places);
  const names = scatter(assignments, labels, new Int32Array(largestOf(labels) + 1).fill(-1));
  return renameClusters(arranged, names, places);
}

function checkLevel(level: number, partitions: Partition[]): void {
  if (level < partitions.length) return;
  const counts = partitions.map(({ count }, place) => `${place} with ${counted(count, 'cluster')}`);
  throw new InputError(`There is no level ${level}. This graph has level ${counts.join(', ')}.`);
}

function* search(graph: TemporalGraph, options: CommunityOptions): Work<Communities> {
  const { clusters = 'auto', embedding, signal } = options;
  // A generator given the same seed would have shuffled the nodes in the same way.
  const random = new Random(deriveSeed(options.seed ?? 0, 1));
  const threads = resolveThreads(options.threads);
  const run = { random, threads, signal, isCountFixed: clusters !== 'auto' };
  // They are then ready by the time that the pairs are.
  if (graph.nodeCount >= FEWEST_FOR_BATCHES) startThreads(import.meta.url, threads);
  using arena = new Arena();
  const arrangement = yield* arrange(arena, yield* pairsOf(graph), run);
  const { network, parts, order, places } = arrangement;
  const features = graph.nodeFeatures && selectRows(graph.nodeFeatures, order);
  const embed =
    embedding &&
    (async () => selectRows(typeof embedding === 'object' ? embedding : await embedding(), order));
  const survey = { ...(yield* surveyNetwork(arrangement, run)), features, embed };

  const usual = yield* clusters === 'auto'
    ? usualLevel(survey, (blocks) => recursInHalf(graph, places, blocks, run), run)
    : withLevelsOver(survey, yield* withCount(survey, clusters, run), run);
  const blocks = usual.isBlocks ? usual.level : survey.blocks;
  const below = yield* levelsUnder({ ...survey, blocks }, usual.level, run);
  const partitions = [...usual.above, usual.level, ...below];
  const { level = usual.above.length } = options;
  checkLevel(level, partitions);
  const isUsual = level === usual.above.length;
  const posteriors = isUsual
    ? usual.posteriors
    : yield* posteriorsOf(network, partitions[level], parts, { features }, random);

  const levels: Level[] = [];
  for (const described of yield* describeLevels(network, partitions)) {
    yield;
    const { labels } = numberBySize(lookUp(described.assignments, places));
    levels.push({ ...described, assignments: labels });
    yield;
  }
  return communitiesOf({
    levels,
    level,
    posteriors: yield* restore(posteriors, places, levels[level].assignments),
    hasStructure: yield* hasStructure(survey),
    strays: straysOf(parts),
    savesMost: usual.isBlocks && isUsual,
    searchedEvents: graph.eventCount,
  });
}

/**
 * The communities of a graph at every level that its ties support, by a block model. It needs no
 * labels, no K and no embedding. The graph's `nodeFeatures` count as far as they agree with the ties.
 *
 * @example const { assignments, confidence, levels } = await findCommunities(graph);
 */
export async function findCommunities(
  input: GraphInput,
  options: CommunityOptions = {},
): Promise<Communities> {
  checkOptions('findCommunities', options, COMMUNITY_OPTIONS);
  const graph = asGraph('findCommunities', input);
  checkChoiceOfLevel(graph, options);
  const { embedding } = options;
  if (typeof embedding === 'object' && embedding.rows !== graph.nodeCount) {
    throw new InputError(
      `The embedding has ${embedding.rows} rows, but the graph has ${graph.nodeCount} nodes.`,
    );
  }
  checkMemory(...searchMemory(graph), 'Use a part of the events.');
  const usualItems = USUAL_VISITS * (graph.eventCount + graph.nodeCount);
  const pause = openEndedPause(options, 'communities', usualItems);
  const communities = await perform(search(graph, options), pause);
  await pause(Infinity);
  return communities;
}
