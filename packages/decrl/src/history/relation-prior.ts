import { dense, gatherRows, type Parameters, sparseProduct, tf } from '@driftgraph/tensor';
import { toTensor } from '../encoder/layers.ts';
import type { Head } from '../head.ts';
import type { Settings } from '../settings.ts';
import { LinkList } from './link-list.ts';
import type { Profile, RelationHistory, RelationPast } from './relation-history.ts';
import { SCALES } from './tally.ts';

const WIDTH = 16;
const HIDDEN = 128;
/** A profile's channels: each scale of its outgoing relations, then of its incoming ones. */
const CHANNELS = 2 * SCALES;
/** The channels of the pair, the subject and the object. */
const GATES = 3 * CHANNELS;
const LEAST_SHARE = 3e-3;

/**
 * A head for (s, ?, o). A small network reads the profiles of the pair and of its ends. It weighs
 * their channels into a mixture with the counting baseline, and corrects the mixture's logarithm.
 * It scores the R forward relations, and the query (o, ?, s) supplies their inverses.
 */
export function relationPrior(
  parameters: Parameters,
  history: RelationHistory,
  relationCount: number,
  { dimensions }: Settings,
): Head {
  const layer = (name: string, inputs: number, outputs: number, start = {}) =>
    dense(parameters, `prior.${name}`, inputs, outputs, start);
  const table = parameters.create('prior.relations', [relationCount, WIDTH], {
    normal: 0.3,
  });
  const [fromPair, fromSubject, fromObject] = ['pair', 'subject', 'object'].map((name) =>
    layer(name, CHANNELS * WIDTH + SCALES, HIDDEN),
  );
  const fromReading = layer('reading', 2 * dimensions, HIDDEN);
  const deepen = layer('deeper', HIDDEN, HIDDEN);
  const toGates = layer('gates', HIDDEN, GATES, { weights: 0, bias: -3 });
  const toTrust = layer('trust', HIDDEN, 1, { weights: 0 });
  const toCorrections = layer('corrections', HIDDEN, relationCount, { weights: 0 });
  const readingWeight = parameters.create('prior.readingWeight', [1], 0.1);
  const links = new LinkList();

  function eachShare(
    profile: Profile,
    use: (relation: number, channel: number, share: number) => void,
  ) {
    const { relations, shares } = profile;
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
      totals.set(
        profile.totals.map((total) => 0.4 * Math.log(total + 0.1)),
        SCALES * row,
      );
    });
    const channels = sparseProduct(table, links.take(), CHANNELS * profiles.length);
    const flat = tf.reshape<tf.Rank.R2>(channels, [profiles.length, CHANNELS * WIDTH]);
    return tf.concat([flat, tf.tensor2d(totals, [profiles.length, SCALES])], 1);
  }

  function mix(gates: tf.Tensor, { pairs, entities, subjects, objects }: RelationPast): tf.Tensor {
    pairs.forEach((pair, row) => {
      [pair, entities[subjects[row]], entities[objects[row]]].forEach((profile, part) => {
        eachShare(profile, (relation, channel, share) =>
          links.add(row * GATES + part * CHANNELS + channel, row * relationCount + relation, share),
        );
      });
    });
    const column = tf.reshape(gates, [gates.size, 1]);
    const mixture = sparseProduct(column, links.take(), pairs.length * relationCount);
    return tf.reshape(mixture, [pairs.length, relationCount]);
  }

  return (queries, reading, drop = (x) => x) => {
    const past = history.read(queries);
    const entities = describe(past.entities);
    const parts = [
      fromPair(describe(past.pairs)),
      gatherRows(fromSubject(entities), past.subjects),
      gatherRows(fromObject(entities), past.objects),
    ];
    if (reading) parts.push(fromReading(drop(tf.concat([reading.subjects, reading.givens], 1))));
    let hidden = drop(tf.relu(tf.addN(parts)));
    hidden = tf.add(hidden, drop(tf.relu(deepen(hidden))));
    const baseline = tf.slice(toTensor(past.baseline), [0, 0], [-1, relationCount]);
    const gated = mix(tf.softplus(toGates(hidden)), past);
    const mixture = tf.log(
      tf.add(tf.add(gated, tf.mul(baseline, tf.softplus(toTrust(hidden)))), 1e-9),
    );
    const forward = tf.add<tf.Tensor2D>(mixture, toCorrections(hidden));
    const prior = tf.concat([forward, gatherRows(forward, past.mirrors)], 1);
    if (!reading) return { values: prior };
    const learnt = tf.matMul(
      tf.mul(reading.queries, readingWeight),
      reading.candidates,
      false,
      true,
    );
    return { values: tf.add(prior, learnt) };
  };
}
