import { gatherRows, normalise, type Parameters, segmentSum, tf } from '@driftgraph/tensor';
import type { Encode } from './head.ts';
import { Numbering } from './numbering.ts';
import type { Queries } from './queries.ts';
import type { Timeline } from './timeline.ts';

const SNAPSHOTS = 4;
const MOST_FACTS = 2048;
const STARTING_SHARPNESS = 5;
/** The soft count at which analogues get half of their full weight. */
const HALF_WEIGHT = 0.05;

/** The facts just before a snapshot. Entities go by their rows. */
interface RecentFacts {
  readonly subjects: Int32Array;
  readonly relations: Int32Array;
  readonly objects: Int32Array;
  /** 0 for the latest snapshot. */
  readonly ages: Int32Array;
}

function findRecentFacts(timeline: Timeline, snapshot: number, rows: Numbering): RecentFacts {
  const { graph, relations, offsets } = timeline;
  const end = offsets[snapshot];
  const count = (end - offsets[Math.max(snapshot - SNAPSHOTS, 0)]) / 2;
  const events = new Int32Array(Math.min(count, MOST_FACTS)).map((_, back) => end - 2 * (back + 1));
  return {
    subjects: events.map((event) => rows.rowOf(graph.sources[event])),
    relations: events.map((event) => relations[event]),
    objects: events.map((event) => rows.rowOf(graph.targets[event])),
    ages: events.map((event) => snapshot - 1 - graph.times[event]),
  };
}

/**
 * For each pair, the shares of the relations in recent facts between like pairs, by the likeness of
 * DECRL's vectors: what a president did yesterday, a minister may do today. They sum to less than 1
 * where no fact is alike.
 */
export function analogueShares(
  parameters: Parameters,
  timeline: Timeline,
): (queries: Queries, encode: Encode) => tf.Tensor2D {
  const { relationCount } = timeline;
  const logSharpness = parameters.create('analogues.sharpness', [1], Math.log(STARTING_SHARPNESS));
  const fading = Array.from({ length: SNAPSHOTS }, (_, age) => -0.5 * age);
  const ageOffsets = parameters.create('analogues.ages', [SNAPSHOTS, 1], fading);
  return (queries, encode) => {
    const wanted = new Numbering();
    const [subjects, objects] = [wanted.rowsOf(queries.subjects), wanted.rowsOf(queries.givens)];
    const recent = findRecentFacts(timeline, queries.snapshot, wanted);
    const sharpness = tf.exp(logSharpness);
    const unit = normalise(encode(wanted).entities);
    const join = (...ends: Int32Array[]) =>
      tf.concat(
        ends.map((rows) => gatherRows(unit, rows)),
        1,
      );
    const [pairs, facts] = [join(subjects, objects), join(recent.subjects, recent.objects)];
    const likeness = tf.matMul(facts, tf.mul(pairs, sharpness), false, true);
    // A fact of the very same pair has two cosines of 1, and so counts once.
    const offsets = tf.sub(gatherRows(ageOffsets, recent.ages), tf.mul(sharpness, 2));
    const counts = segmentSum(tf.exp(tf.add(likeness, offsets)), recent.relations, relationCount);
    return tf.transpose(tf.div<tf.Tensor2D>(counts, tf.add(tf.sum(counts, 0, true), HALF_WEIGHT)));
  };
}
