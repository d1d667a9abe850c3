import type { Communities } from './communities.ts';

export interface Candidate {
  readonly clusters: number;
  /** The nats saved for each tie. */
  readonly score: number;
  readonly modularity: number;
}

export interface ClusterCountChoice {
  readonly clusters: number;
  /** One for each level. */
  readonly candidates: readonly Candidate[];
  /** What the scores measure. */
  readonly basis: 'saving';
  readonly hasStructure: boolean;
}

/** The evidence for the number of communities at each level. */
export function choiceOf({ clusterCount, levels, hasStructure }: Communities): ClusterCountChoice {
  const candidates = levels.map((level) => ({
    clusters: level.clusterCount,
    score: level.saving,
    modularity: level.inside - level.insideByChance,
  }));
  return { clusters: clusterCount, candidates, basis: 'saving', hasStructure };
}
