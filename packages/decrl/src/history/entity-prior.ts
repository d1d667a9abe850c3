import { type Matrix, rowOf } from '@driftgraph/core';
import { dense, gatherRows, type Parameters, sparseProduct, tf } from '@driftgraph/tensor';
import { convTransE, type Drop } from '../decoder.ts';
import { toTensor } from '../encoder/layers.ts';
import type { Encode, Head, Logits, Scorer } from '../head.ts';
import { Numbering } from '../numbering.ts';
import type { Queries } from '../queries.ts';
import type { Settings } from '../settings.ts';
import type { Timeline } from '../timeline.ts';
import {
  AGE_BANDS,
  type EntityHistory,
  FEATURES,
  QUERY_FEATURES,
  SHORTLIST,
} from './entity-history.ts';

const HIDDEN = 32;
const QUERY_WIDTH = 64;

/** The shortlist's probabilities, with the last column shared among the others by their counts. */
function shortlistOf(candidates: Int32Array, count: () => Scorer): Logits['shortlist'] {
  const listOf = (row: number) => candidates.subarray(row * SHORTLIST, (row + 1) * SHORTLIST);
  return {
    columnOf: (row, entity) => {
      const place = listOf(row).indexOf(entity);
      return place < 0 ? SHORTLIST : place;
    },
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
 * A head for (s, r, ?). A small network reads each shortlisted candidate's counts and its latest
 * events with the subject, and corrects the logarithm of the counting baseline.
 */
export function entityPrior(
  parameters: Parameters,
  history: EntityHistory,
  { relationCount }: Timeline,
  settings: Settings,
): Head {
  const { dimensions } = settings;
  const decode = convTransE(parameters, settings);
  const layer = (name: string, inputs: number, outputs: number, start = {}) =>
    dense(parameters, `prior.${name}`, inputs, outputs, start);
  const table = (name: string, rows: number, width: number) =>
    parameters.create<tf.Rank.R2>(`prior.${name}`, [rows, width], { normal: 0.05 });
  const asked = table('asked', 2 * relationCount, QUERY_WIDTH);
  const words = table('words', history.words.tableRows, QUERY_WIDTH);
  const latest = table('latest', 2 * relationCount * AGE_BANDS, HIDDEN);
  const fromTotals = layer('totals', QUERY_FEATURES, QUERY_WIDTH);
  const fromReading = layer('reading', dimensions, QUERY_WIDTH);
  const fromCounts = layer('counts', FEATURES, HIDDEN, { bias: false });
  const toOffsets = layer('offsets', QUERY_WIDTH, HIDDEN);
  const toWeights = layer('weights', QUERY_WIDTH, HIDDEN, { weights: { normal: 0.01 } });
  const toRest = layer('rest', QUERY_WIDTH, 1, { weights: 0 });
  const toProbe = layer('probe', dimensions, dimensions, { weights: 0 });

  /** Candidates go by their base vectors, which spares encoding thousands of them. */
  function read({ subjects, givens }: Queries, encode: Encode, drop?: Drop) {
    const wanted = new Numbering();
    const rows = wanted.rowsOf(subjects);
    const { entities, relations, base } = encode(wanted);
    return {
      queries: decode(gatherRows(entities, rows), gatherRows(relations, givens), drop),
      candidates: base,
    };
  }

  return (queries, encode, drop) => {
    const reading = encode && read(queries, encode, drop);
    const past = history.read(queries);
    const rows = queries.subjects.length;
    const bySlot = (slots: tf.Tensor2D) => tf.reshape(slots, [rows, SHORTLIST, slots.shape[1]]);
    const dotEach = (slots: tf.Tensor, probes: tf.Tensor) =>
      tf.reshape<tf.Rank.R2>(tf.matMul(tf.expandDims(probes, 1), slots, false, true), [
        rows,
        SHORTLIST,
      ]);

    const parts = [
      gatherRows<tf.Tensor2D>(asked, queries.givens),
      fromTotals(toTensor(past.queryFeatures)),
      sparseProduct(words, history.words.links(queries.subjects), rows),
    ];
    if (reading) parts.push(fromReading(reading.queries));
    const active = tf.relu(tf.addN(parts));
    const query = drop?.(active) ?? active;
    const evidence = tf.add<tf.Tensor2D>(
      fromCounts(toTensor(past.features)),
      sparseProduct(latest, past.latest, rows * SHORTLIST),
    );
    const hidden = tf.relu(tf.add(bySlot(evidence), tf.expandDims(toOffsets(query), 1)));
    let corrections = dotEach(hidden, toWeights(query));
    if (reading) {
      const listed = past.candidates.map((entity) => Math.max(entity, 0));
      const vectors = bySlot(gatherRows(reading.candidates, listed));
      corrections = tf.add(corrections, dotEach(vectors, toProbe(reading.queries)));
    }
    return {
      values: tf.add(toTensor(past.baseline), tf.concat([corrections, toRest(query)], 1)),
      shortlist: shortlistOf(past.candidates, () => history.count(queries)),
    };
  };
}
