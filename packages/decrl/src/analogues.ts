import { InputError } from '@driftgraph/core';
import type { Queries, Timeline } from '@driftgraph/forecast/internal';
import {
  gatherRows,
  normalise,
  type Parameters,
  segmentSum,
  sparseProduct,
  tf,
  toTensor,
} from '@driftgraph/tensor';
import type { Encode, Head } from './head.ts';
import { Numbering } from './numbering.ts';
import type { Task } from './settings.ts';
import type { Shortlists } from './shortlists.ts';

const SNAPSHOTS = 4;
export const MOST_ANALOGUES = 2048;
const STARTING_SHARPNESS = 6;
const STARTING_POWER = 0.2;
/** The soft count at which analogues get half of their full weight. */
const HALF_WEIGHT = 0.05;
/** A rarer answer is lifted as one of this chance is. */
const LEAST_CHANCE = 1e-3;

/** The events just before a snapshot, latest first. */
function recentEvents({ offsets }: Timeline, snapshot: number): Int32Array {
  const end = offsets[snapshot];
  const count = end - offsets[Math.max(snapshot - SNAPSHOTS, 0)];
  return new Int32Array(Math.min(count, MOST_ANALOGUES)).map((_, back) => end - back - 1);
}

/**
 * Corrects the forecaster. Recent events vote for their answers, each by how like the query
 * it is in DECRL's vectors: what a president did yesterday, a minister may do today. An answer
 * rises as far as its share of the votes exceeds its chance.
 */
export function analogueHead(parameters: Parameters, timeline: Timeline, task: Task): Head {
  const { graph, relations } = timeline;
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

  /** Each shortlisted answer's share of its query's votes. */
  function sharesOf(
    queries: Queries,
    encode: Encode,
    { candidates, logits }: Shortlists,
  ): tf.Tensor {
    const events = recentEvents(timeline, queries.snapshot);
    const answers = new Numbering();
    const voted = answers.rowsOf(
      events.map((event) => (task === 'relation' ? relations : graph.targets)[event]),
    );
    const votes = segmentSum(votesOf(events, queries, encode), voted, answers.items.length);
    const { rows, columns } = logits;
    const [from, to]: number[][] = [[], []];
    const places = new Map(answers.items.map((answer, place) => [answer, place]));
    for (let row = 0; row < rows; row++) {
      candidates[row].forEach((candidate, column) => {
        const place = places.get(candidate);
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

  return ({ shortlists, ...queries }, encode) => {
    if (!shortlists) {
      throw new InputError(
        "The default preset corrects a forecaster, so only fitDecrl trains it. Use preset: 'paper'.",
      );
    }
    const logits = toTensor(shortlists.logits);
    const chances = tf.add(tf.exp(logits), LEAST_CHANCE);
    const lift = tf.log(tf.add(tf.div(sharesOf(queries, encode, shortlists), chances), 1));
    return tf.add(logits, tf.mul(lift, power));
  };
}
