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
} from '@driftgraph/core';
import { createControl } from '@driftgraph/kernels/internal';
import {
  asGraph,
  type GraphInput,
  staticGraph,
  type TemporalGraph,
} from '@driftgraph/temporal-graph';
import { type Communities, communitiesOf, describeLevels } from './communities.ts';
import { withCount } from './given-count.ts';
import { levelsAbove, levelsAround } from './levels.ts';
import { largestOf, numberBySize, type Partition } from './partition.ts';
import { assignmentsOf, type Posteriors, renameClusters } from './posteriors.ts';
import { recursInHalf } from './recurrence.ts';
import { posteriorsOf } from './sampling.ts';
import { type Run, settle, settleCoarse } from './settle.ts';
import { hasStructure, type Survey, straysOf, surveyNetwork } from './survey.ts';
import { perform, type Work } from './work.ts';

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

/** The blocks if they recur in other events. Otherwise they are accidents, and the coarsest level is the answer. */
function* usualLevel(
  survey: Survey,
  graph: TemporalGraph,
  run: Run,
): Work<{ found: Posteriors; isBlocks: boolean }> {
  const { network, blocks, parts } = survey;
  const [coarsest] = yield* levelsAbove(network, blocks, parts, run.random);
  const isBlocks = !coarsest || (yield* recursInHalf(graph, blocks, run.random));
  return {
    found: yield* isBlocks ? settle(survey, blocks, run) : settleCoarse(survey, coarsest, run),
    isBlocks,
  };
}

/** The same posteriors, with the largest community first and none empty. */
function sortBySize(posteriors: Posteriors): { partition: Partition; posteriors: Posteriors } {
  const labels = assignmentsOf(posteriors);
  const partition = numberBySize(labels);
  const ranks = new Int32Array(largestOf(labels) + 1).fill(-1);
  for (let node = 0; node < labels.length; node++) ranks[labels[node]] = partition.labels[node];
  return { partition, posteriors: renameClusters(posteriors, ranks) };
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
  const { clusters = 'auto', embedding, threads, signal } = options;
  if (typeof embedding === 'object' && embedding.rows !== graph.nodeCount) {
    throw new InputError(
      `The embedding has ${embedding.rows} rows, but the graph has ${graph.nodeCount} nodes.`,
    );
  }
  const control = createControl(options, 'communities', 4);
  // A generator given the same seed would have shuffled the nodes in the same way.
  const random = new Random(deriveSeed(options.seed ?? 0, 1));
  const run = { random, threads, signal, isCountFixed: clusters !== 'auto' };
  const network = staticGraph(graph);

  const survey = {
    ...(await perform(surveyNetwork(network, random), control)),
    embed: typeof embedding === 'object' ? async () => embedding : embedding,
    features: graph.nodeFeatures,
  };
  const { found, isBlocks } =
    clusters === 'auto'
      ? await perform(usualLevel(survey, graph, run), control)
      : { found: await perform(withCount(survey, clusters, run), control), isBlocks: false };
  const { partition: usual, posteriors: settled } = sortBySize(found);
  const partitions = await perform(
    levelsAround(isBlocks ? { ...survey, blocks: usual } : survey, usual, random),
    control,
  );

  const { level = partitions.indexOf(usual) } = options;
  if (level >= partitions.length) {
    const counts = partitions.map(
      ({ count }, place) => `${place} with ${counted(count, 'cluster')}`,
    );
    throw new InputError(`There is no level ${level}. This graph has level ${counts.join(', ')}.`);
  }
  const posteriors =
    partitions[level] === usual
      ? settled
      : await perform(
          posteriorsOf(
            network,
            partitions[level],
            survey.parts,
            { features: survey.features },
            random,
          ),
          control,
        );
  await control.finish();
  const levels = describeLevels(network, partitions);
  return communitiesOf({
    levels,
    level,
    posteriors,
    hasStructure: hasStructure(survey),
    strays: straysOf(survey.parts),
    savesMost: isBlocks && partitions[level] === usual,
    searchedEvents: graph.eventCount,
  });
}
