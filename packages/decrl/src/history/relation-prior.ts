import {
  dense,
  gatherRows,
  type Parameters,
  sparseProduct,
  tf,
  toTensor,
} from '@driftgraph/tensor';
import type { Prior } from '../head.ts';
import type { Timeline } from '../timeline.ts';
import { LinkList } from './link-list.ts';
import type { Profile, RelationHistory, RelationPast } from './relation-history.ts';
import { SCALES } from './tally.ts';

const RELATION_WIDTH = 16;
const WORD_WIDTH = 32;
const HIDDEN = 128;
/** A profile's channels: each scale of its outgoing relations, then of its incoming ones. */
const CHANNELS = 2 * SCALES;
const PROFILE_WIDTH = CHANNELS * RELATION_WIDTH + SCALES;
/** The channels of the pair, the subject and the object. */
const SOURCES = 3 * CHANNELS;
/** The first mixture starts as the baseline. The others lean to the pair, the subject and the object. */
const STARTING_POWERS = [0.7, 0.1, 0.1, 0.1];
const MIXTURES = STARTING_POWERS.length;
const STARTING_GATES = Array.from({ length: SOURCES * MIXTURES }, (_, at) => {
  const [source, mixture] = [Math.floor(at / MIXTURES), at % MIXTURES];
  const [part, incoming] = [Math.floor(source / CHANNELS), source % CHANNELS >= SCALES];
  return part === mixture - 1 && incoming === (part === 2) ? -1 : -3;
});
/** Smaller shares are left out, for speed. */
const LEAST_SHARE = 3e-3;

/**
 * The prior for (s, ?, o). A small network reads the profiles of the pair and of its ends, and the
 * words in their names. It blends the profiles and the counting baseline into a few mixtures,
 * multiplies powers of those, and corrects the result. It scores the R forward relations, and the
 * query (o, ?, s) supplies their inverses.
 */
export function relationPrior(
  parameters: Parameters,
  history: RelationHistory,
  { relationCount }: Timeline,
): Prior {
  const layer = (name: string, inputs: number, outputs: number, start = {}) =>
    dense(parameters, `prior.${name}`, inputs, outputs, start);
  const table = (name: string, rows: number, width: number, normal: number) =>
    parameters.create(`prior.${name}`, [rows, width], { normal });
  const relationTable = table('relations', relationCount, RELATION_WIDTH, 0.3);
  const wordTable = table('words', history.words.tableRows, WORD_WIDTH, 0.05);
  const fromPair = layer('pair', PROFILE_WIDTH, HIDDEN);
  const fromSubject = layer('subject', PROFILE_WIDTH + WORD_WIDTH, HIDDEN);
  const fromObject = layer('object', PROFILE_WIDTH + WORD_WIDTH, HIDDEN);
  const toGates = layer('gates', HIDDEN, SOURCES * MIXTURES, { weights: 0, bias: STARTING_GATES });
  const toTrust = layer('trust', HIDDEN, MIXTURES, { weights: 0 });
  const toPowers = layer('powers', HIDDEN, MIXTURES, { weights: 0, bias: STARTING_POWERS });
  const toCorrections = layer('corrections', HIDDEN, relationCount, { weights: 0 });
  const links = new LinkList();

  function eachShare(
    { relations, shares }: Profile,
    use: (relation: number, channel: number, share: number) => void,
  ): void {
    for (let at = 0; at < relations.length; at++) {
      const incoming = relations[at] >= relationCount;
      const relation = incoming ? relations[at] - relationCount : relations[at];
      for (let scale = 0; scale < SCALES; scale++) {
        const share = shares[SCALES * at + scale];
        if (share >= LEAST_SHARE) use(relation, incoming ? SCALES + scale : scale, share);
      }
    }
  }

  function describe(profiles: Profile[]): tf.Tensor2D {
    const totals = new Float32Array(SCALES * profiles.length);
    profiles.forEach((profile, row) => {
      eachShare(profile, (relation, channel, share) =>
        links.add(relation, row * CHANNELS + channel, Math.sqrt(share)),
      );
      for (let scale = 0; scale < SCALES; scale++) {
        totals[SCALES * row + scale] = 0.4 * Math.log(profile.totals[scale] + 0.1);
      }
    });
    const channels = sparseProduct(relationTable, links.take(), CHANNELS * profiles.length);
    const flat = tf.reshape<tf.Rank.R2>(channels, [profiles.length, CHANNELS * RELATION_WIDTH]);
    return tf.concat([flat, tf.tensor2d(totals, [profiles.length, SCALES])], 1);
  }

  /** Queries × relations × mixtures. */
  function mix(hidden: tf.Tensor2D, past: RelationPast): tf.Tensor {
    const { pairs, entities, subjects, objects } = past;
    const rows = pairs.length;
    pairs.forEach((pair, row) => {
      [pair, entities[subjects[row]], entities[objects[row]]].forEach((profile, part) => {
        eachShare(profile, (relation, channel, share) =>
          links.add(
            row * SOURCES + part * CHANNELS + channel,
            row * relationCount + relation,
            share,
          ),
        );
      });
    });
    const gates = tf.reshape(tf.softplus(toGates(hidden)), [rows * SOURCES, MIXTURES]);
    const gated = sparseProduct(gates, links.take(), rows * relationCount);
    const counts = toTensor(past.baseline);
    const shares = tf.div(tf.slice(counts, [0, 0], [rows, relationCount]), tf.sum(counts, 1, true));
    const trust = tf.add(tf.softplus(toTrust(hidden)), 1e-4);
    const trusted = tf.matMul(tf.expandDims(shares, 2), tf.expandDims(trust, 1));
    return tf.add(tf.reshape(gated, trusted.shape), trusted);
  }

  return (queries, drop = (x) => x) => {
    const past = history.read(queries);
    const { entityNumbers } = past;
    const words = sparseProduct(
      wordTable,
      history.words.links(entityNumbers),
      entityNumbers.length,
    );
    const entities = tf.concat([describe(past.entities), drop(words)], 1);
    const parts = [
      fromPair(describe(past.pairs)),
      gatherRows(fromSubject(entities), past.subjects),
      gatherRows(fromObject(entities), past.objects),
    ];
    const hidden = drop(tf.relu(tf.addN(parts)));
    const product = tf.matMul(tf.log(mix(hidden, past)), tf.expandDims(toPowers(hidden), 2));
    const forward = tf.add<tf.Tensor2D>(tf.squeeze(product, [2]), toCorrections(hidden));
    return { values: tf.concat([forward, gatherRows(forward, past.mirrors)], 1) };
  };
}
