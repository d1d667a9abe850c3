import {
  gatherRows,
  normalise,
  type Parameters,
  segmentSum,
  sparseProduct,
  stopGradient,
  tf,
} from '@driftgraph/tensor';
import type { Encode, Head, Logits, Prior } from './head.ts';
import { Numbering } from './numbering.ts';
import { mirrorsOf, type Queries } from './queries.ts';
import type { Task } from './settings.ts';
import type { Timeline } from './timeline.ts';

const SNAPSHOTS = 4;
export const MOST_ANALOGUES = 2048;
const STARTING_SHARPNESS = 6;
const STARTING_POWER = 0.2;
/** The soft count at which analogues get half of their full weight. */
const HALF_WEIGHT = 0.05;
/** A rarer answer is lifted as one of this chance is. */
const LEAST_CHANCE = 1e-3;

/** Every `stride`th of the events just before a snapshot. A stride of 2 skips the inverses. */
function recentEvents({ offsets }: Timeline, snapshot: number, stride: number): Int32Array {
  const end = offsets[snapshot];
  const count = (end - offsets[Math.max(snapshot - SNAPSHOTS, 0)]) / stride;
  return new Int32Array(Math.min(count, MOST_ANALOGUES)).map(
    (_, back) => end - stride * (back + 1),
  );
}

/**
 * Adds DECRL's part to a prior. Recent events vote for their answers, each by how like the query
 * it is in DECRL's vectors: what a president did yesterday, a minister may do today. An answer
 * rises as far as its share of the votes exceeds its chance under the prior.
 */
export function withAnalogues(
  prior: Prior,
  parameters: Parameters,
  timeline: Timeline,
  task: Task,
): Head {
  const { graph, relations, relationCount } = timeline;
  const logSharpness = parameters.create('analogues.sharpness', [1], Math.log(STARTING_SHARPNESS));
  const fading = Array.from({ length: SNAPSHOTS }, (_, age) => -0.5 * age);
  const ageOffsets = parameters.create('analogues.ages', [SNAPSHOTS, 1], fading);
  const power = parameters.create('analogues.power', [1], STARTING_POWER);

  /** Events × queries. An event that repeats the query has two cosines of 1, and counts once. */
  function votesOf(events: Int32Array, queries: Queries, encode: Encode): tf.Tensor2D {
    const wanted = new Numbering();
    const rowsOf = (subjects: Int32Array, givens: Int32Array) => [
      wanted.rowsOf(subjects),
      task === 'relation' ? wanted.rowsOf(givens) : givens,
    ];
    const givens = task === 'relation' ? graph.targets : relations;
    const asked = rowsOf(queries.subjects, queries.givens);
    const past = rowsOf(
      events.map((event) => graph.sources[event]),
      events.map((event) => givens[event]),
    );
    const encoding = encode(wanted);
    const first = normalise(encoding.entities);
    const second = task === 'relation' ? first : normalise(encoding.relations);
    const keysOf = (rows: Int32Array[]) =>
      tf.concat([gatherRows(first, rows[0]), gatherRows(second, rows[1])], 1);
    const sharpness = tf.exp(logSharpness);
    const likeness = tf.matMul(keysOf(past), tf.mul(keysOf(asked), sharpness), false, true);
    const ages = events.map((event) => queries.snapshot - 1 - graph.times[event]);
    const offsets = tf.sub(gatherRows(ageOffsets, ages), tf.mul(sharpness, 2));
    return tf.exp(tf.add<tf.Tensor2D>(likeness, offsets));
  }

  /** The facts vote on the forward relations, and the query (o, ?, s) supplies their inverses. */
  function relationShares(queries: Queries, encode: Encode): tf.Tensor {
    const facts = recentEvents(timeline, queries.snapshot, 2);
    const answers = facts.map((event) => relations[event]);
    const votes = tf.transpose(segmentSum(votesOf(facts, queries, encode), answers, relationCount));
    const both = tf.concat([votes, gatherRows(votes, mirrorsOf(queries))], 1);
    return tf.div(both, tf.add(tf.sum(both, 1, true), HALF_WEIGHT));
  }

  function entityShares(queries: Queries, encode: Encode, logits: Logits): tf.Tensor {
    const events = recentEvents(timeline, queries.snapshot, 1);
    const objects = new Numbering();
    const answers = objects.rowsOf(events.map((event) => graph.targets[event]));
    const votes = segmentSum(votesOf(events, queries, encode), answers, objects.items.length);
    const [rows, columns] = logits.values.shape;
    const [from, to]: number[][] = [[], []];
    const places = new Map(objects.items.map((object, place) => [object, place]));
    for (let row = 0; row < rows; row++) {
      logits.shortlist?.entitiesOf(row).forEach((entity, column) => {
        const place = places.get(entity);
        if (place === undefined) return;
        from.push(place * rows + row);
        to.push(row * columns + column);
      });
    }
    const cells = { from: Int32Array.from(from), to: Int32Array.from(to) };
    const listed = sparseProduct(tf.reshape(votes, [votes.size, 1]), cells, rows * columns);
    const totals = tf.add(tf.expandDims(tf.sum(votes, 0), 1), HALF_WEIGHT);
    return tf.div(tf.reshape(listed, [rows, columns]), totals);
  }

  const sharesOf = task === 'relation' ? relationShares : entityShares;
  return (queries, encode, drop) => {
    const logits = prior(queries, drop);
    if (!encode) return logits;
    // Trained together, the prior leans on the analogues, and the two are no better than it alone.
    const fixed = stopGradient(logits.values);
    const chances = tf.add(tf.softmax(fixed), LEAST_CHANCE);
    const lift = tf.log(tf.add(tf.div(sharesOf(queries, encode, logits), chances), 1));
    return { ...logits, values: tf.add(fixed, tf.mul(lift, power)), prior: logits.values };
  };
}
