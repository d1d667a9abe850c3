import type { Work } from '@driftgraph/core/internal';
import { levelsAbove, levelsOver } from './levels.ts';
import { compact, lookUp, type Partition, parentsOf } from './partition.ts';
import { assignmentsOf, type Posteriors } from './posteriors.ts';
import { type Run, settle, settleCoarse } from './settle.ts';
import type { Survey } from './survey.ts';

/** The level that is reported unless another is asked for, settled, and the levels above it. */
export interface Usual {
  readonly posteriors: Posteriors;
  readonly level: Partition;
  readonly above: Partition[];
  readonly isBlocks: boolean;
}

export function* withLevelsOver(survey: Survey, posteriors: Posteriors, run: Run): Work<Usual> {
  const level = compact(assignmentsOf(posteriors));
  return {
    posteriors,
    level,
    above: yield* levelsOver(survey, level, run.random),
    isBlocks: false,
  };
}

/** The blocks if they recur in other events. Otherwise they are accidents, and the coarsest level is the answer. */
export function* usualLevel(
  survey: Survey,
  recur: (blocks: Partition) => Work<boolean>,
  run: Run,
): Work<Usual> {
  const { network, blocks, parts } = survey;
  const above = yield* levelsAbove(network, blocks, parts, run.random);
  if (above.length > 0 && !(yield* recur(blocks))) {
    return yield* withLevelsOver(survey, yield* settleCoarse(survey, above[0], run), run);
  }
  const posteriors = yield* settle(survey, blocks, run);
  yield;
  const settled = assignmentsOf(posteriors);
  const level = compact(settled);
  // A node takes the groups of the block that it has settled in. Blocks that empty may make two levels one.
  const followed = above.map((groups) =>
    compact(lookUp(parentsOf(blocks, groups).labels, settled)),
  );
  const isCoarser = ({ count }: Partition, i: number) => count < (followed[i + 1] ?? level).count;
  return { posteriors, level, above: followed.filter(isCoarser), isBlocks: true };
}
