import type { Evidence } from './count-evidence.ts';

export interface Candidate {
  readonly clusters: number;
  /** The evidence for this number, on the choice's `basis`. */
  readonly score: number;
  readonly modularity: number;
}

export interface ClusterCountChoice {
  readonly clusters: number;
  /** The numbers that were tried, rising. */
  readonly candidates: Candidate[];
  /**
   * `saving`: the score is what the clusters save in describing the graph, in nats for each tie.
   * `efficiency`, where ever finer clusters go on saving: it is their information over ln K.
   * The choice is among those that score about the highest.
   */
  readonly basis: 'saving' | 'efficiency';
  /** False where no clusters save anything, as in a random graph. `clusters` is then a weak guess. */
  readonly hasStructure: boolean;
}

/** The best grouping found for one number of clusters. */
export interface Trial extends Evidence {
  readonly clusters: number;
  readonly modularity: number;
  /** The share of the embedding's variance that lies between the clusters. */
  readonly explained: number;
}

/** As far as the search for K goes. */
export const MOST_AUTOMATIC_CLUSTERS = 64;
/** Shares of the best score. */
const NEAR_BEST = 0.97;
const PLATEAU = 0.93;
const LEVEL_WITH_BEST = 0.995;
const WORTH_AN_ELBOW = 0.8;
/** At an elbow, the last cluster explains this many times as much as any further one. */
const SHARP_ELBOW = 3.5;

const efficiencyOf = ({ information, clusters }: Trial) => information / Math.log(clusters);
const savingOf = ({ saving }: Trial) => saving;

/** The trials that score at least a share of the best, or the best alone if it is below 0. */
function within(trials: Trial[], share: number, scoreOf: (trial: Trial) => number): Trial[] {
  const best = Math.max(...trials.map(scoreOf));
  return trials.filter((trial) => scoreOf(trial) >= Math.min(share * best, best));
}

function isElbow(trials: Trial[], trial: Trial): boolean {
  const steps = trials.map(({ clusters, explained }, index) => {
    const before = trials[index - 1] ?? { clusters: 1, explained: 0 };
    const added = clusters - before.clusters;
    return { added, gain: (explained - before.explained) / added };
  });
  const [own, ...later] = steps.slice(trials.indexOf(trial));
  return (
    own.added === 1 && later.length > 0 && later.every(({ gain }) => SHARP_ELBOW * gain < own.gain)
  );
}

/**
 * The saving takes all ties between clusters as equally rare, so it joins two that mix more with each
 * other than with the rest. The embedding keeps them apart, which shows as an elbow past the peak.
 */
function chooseBySaving(trials: Trial[]): Trial | undefined {
  const [peak] = within(trials, 1, savingOf);
  const elbow = within(trials, WORTH_AN_ELBOW, savingOf).findLast(
    (trial) => trial.clusters >= peak.clusters && isElbow(trials, trial),
  );
  return elbow ?? (peak?.saving > 0 ? within(trials, LEVEL_WITH_BEST, savingOf).at(-1) : peak);
}

/** Efficiency has a broad top, on which noise would decide. Its middle, by ratio, is steadier. */
function chooseByEfficiency(trials: Trial[]): Trial | undefined {
  // The first split is often the cleanest, and in such a graph it is never the whole story.
  const plateau = within(trials.slice(1), PLATEAU, efficiencyOf).map(({ clusters }) => clusters);
  const middle = Math.sqrt(Math.min(...plateau) * Math.max(...plateau));
  return trials.find(({ clusters }) => clusters >= middle);
}

export function decideCount(found: Trial[]): ClusterCountChoice {
  const trials = found.toSorted((a, b) => a.clusters - b.clusters);
  const finest = within(trials, NEAR_BEST, savingOf).at(-1);
  const endless = finest?.clusters === MOST_AUTOMATIC_CLUSTERS && finest.saving > 0;
  const winner = endless ? chooseByEfficiency(trials) : chooseBySaving(trials);
  return {
    clusters: winner?.clusters ?? 1,
    candidates: trials.map((trial) => ({
      clusters: trial.clusters,
      score: endless ? efficiencyOf(trial) : trial.saving,
      modularity: trial.modularity,
    })),
    basis: endless ? 'efficiency' : 'saving',
    hasStructure: trials.some(({ beatsChance }) => beatsChance),
  };
}
