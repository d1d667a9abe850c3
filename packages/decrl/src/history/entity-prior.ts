import { type Matrix, rowOf } from '@driftgraph/core';
import {
  dense,
  gatherRows,
  type Parameters,
  sparseProduct,
  tf,
  toTensor,
} from '@driftgraph/tensor';
import type { Drop } from '../decoder.ts';
import type { Logits, Prior, Scorer } from '../head.ts';
import type { Timeline } from '../timeline.ts';
import { AGE_BANDS, FEATURE_UNIT, FEATURES } from './candidate-features.ts';
import { type EntityHistory, QUERY_FEATURES, SHORTLIST } from './entity-history.ts';

const HIDDEN = 48;
const QUERY_WIDTH = 64;

/** The shortlist's probabilities, with the last column shared among the others by their counts. */
function shortlistOf(candidates: Int32Array, count: () => Scorer): Logits['shortlist'] {
  const listOf = (row: number) => candidates.subarray(row * SHORTLIST, (row + 1) * SHORTLIST);
  return {
    entitiesOf: listOf,
    expand: (probabilities: Matrix) => {
      const counts = count();
      return (row) => {
        const [scores, listed, chances] = [counts(row), listOf(row), rowOf(probabilities, row)];
        const entities = listed.filter((entity) => entity >= 0);
        for (const entity of entities) scores[entity] = 0;
        let rest = 0;
        for (let entity = 0; entity < scores.length; entity++) rest += scores[entity];
        // Scaling the few listed chances up is cheaper than scaling all other entities down.
        const scale = rest > 0 ? rest / Math.max(chances[SHORTLIST], 1e-20) : 1;
        entities.forEach((entity, place) => {
          scores[entity] = scale * chances[place];
        });
        return scores;
      };
    },
  };
}

/**
 * The prior for (s, r, ?). A small network reads each shortlisted candidate's features, the words in
 * its name and its latest events with the subject, and corrects the logarithm of the counting baseline.
 */
export function entityPrior(
  parameters: Parameters,
  history: EntityHistory,
  { relationCount }: Timeline,
): Prior {
  const { words } = history;
  const layer = (name: string, inputs: number, outputs: number, start = {}) =>
    dense(parameters, `prior.${name}`, inputs, outputs, start);
  const table = (name: string, rows: number, width: number) =>
    parameters.create<tf.Rank.R2>(`prior.${name}`, [rows, width], { normal: 0.05 });
  const asked = table('asked', 2 * relationCount, QUERY_WIDTH);
  const subjectWords = table('subjectWords', words.tableRows, QUERY_WIDTH);
  const candidateWords = table('candidateWords', words.tableRows, HIDDEN);
  const latest = table('latest', 2 * relationCount * AGE_BANDS, HIDDEN);
  const fromTotals = layer('totals', QUERY_FEATURES, QUERY_WIDTH);
  const fromFeatures = layer('features', FEATURES, HIDDEN, { bias: false });
  const fromRivals = layer('rivals', HIDDEN, QUERY_WIDTH);
  const toLatestGates = layer('latestGates', QUERY_WIDTH, HIDDEN, { bias: 1 });
  const toWordGates = layer('wordGates', QUERY_WIDTH, HIDDEN);
  const toOffsets = layer('offsets', QUERY_WIDTH, HIDDEN);
  const toWeights = layer('weights', QUERY_WIDTH, HIDDEN, { weights: { normal: 0.01 } });
  const toRest = layer('rest', QUERY_WIDTH, 1, { weights: 0 });

  return (queries, dropout) => {
    const past = dropout ? history.recall(queries) : history.read(queries);
    const drop: Drop = dropout ?? ((x) => x);
    const rows = queries.subjects.length;
    const slots = rows * SHORTLIST;
    const bySlot = (values: tf.Tensor) => tf.reshape(values, [rows, SHORTLIST, HIDDEN]);
    const forEachSlot = (values: tf.Tensor) => tf.expandDims(values, 1);

    const question = tf.addN([
      gatherRows<tf.Tensor2D>(asked, queries.givens),
      fromTotals(toTensor(past.queryFeatures)),
      sparseProduct(subjectWords, words.links(queries.subjects), rows),
    ]);
    const query = drop(tf.relu(question));
    const features = tf.tensor2d(new Float32Array(past.features), [slots, FEATURES]);
    const meetings = sparseProduct(latest, past.latest, slots);
    const names = sparseProduct(drop(candidateWords), words.links(past.candidates), slots);
    const evidence = tf.addN([
      tf.add(bySlot(fromFeatures(tf.mul(features, FEATURE_UNIT))), forEachSlot(toOffsets(query))),
      tf.mul(bySlot(meetings), forEachSlot(toLatestGates(query))),
      tf.mul(bySlot(names), forEachSlot(toWordGates(query))),
    ]);
    const hidden = tf.relu(evidence);

    // How the evidence is weighed depends on what the likeliest candidates have to show.
    const baseline = toTensor(past.baseline);
    const chances = tf.softmax(tf.slice(baseline, [0, 0], [rows, SHORTLIST]));
    const rivals = tf.reshape(tf.matMul(forEachSlot(chances), hidden), [rows, HIDDEN]);
    const informed = drop(tf.relu(tf.add(question, fromRivals(rivals))));
    const corrections = tf.matMul(forEachSlot(toWeights(informed)), hidden, false, true);
    const columns = [tf.reshape(corrections, [rows, SHORTLIST]), toRest(informed)];
    return {
      values: tf.add(baseline, tf.concat(columns, 1)),
      shortlist: shortlistOf(past.candidates, () => history.count(queries)),
    };
  };
}
