import { createMatrix, deriveSeed, type Matrix, rowOf, type State } from '@driftgraph/core';
import { dropout, gatherRows, Parameters, stopGradient, tf } from '@driftgraph/tensor';
import { withAnalogues } from './analogues.ts';
import type { Census } from './census.ts';
import type { Drop } from './decoder.ts';
import { withNewcomers } from './encoder/base-tables.ts';
import { createEncoder, type Encoding } from './encoder/encoder.ts';
import { toMatrix } from './encoder/layers.ts';
import { withSmoothness } from './encoder/smoothness.ts';
import { planWindow } from './encoder/window.ts';
import type { Encode, Head, Logits, Scorer } from './head.ts';
import { entityPrior } from './history/entity-prior.ts';
import { createHistory, type History } from './history/history.ts';
import { RelationHistory } from './history/relation-history.ts';
import { relationPrior } from './history/relation-prior.ts';
import { type Likeness, originsFrom } from './origins.ts';
import { paperEntityHead, paperRelationHead } from './paper-head.ts';
import type { Batch, Queries } from './queries.ts';
import type { Settings } from './settings.ts';
import type { Timeline } from './timeline.ts';

interface Given {
  /** What a network that is to be trained starts from. Any other must `load` its weights. */
  readonly seed?: number;
  readonly start?: Matrix;
  /** To share, instead of building another. */
  readonly history?: History;
}

/** The whole model as a function of its weights, on the device in use. */
export class Network implements Disposable {
  readonly parameters: Parameters;
  readonly #timeline: Timeline;
  readonly #census: Census;
  readonly #settings: Settings;
  readonly #head: Head;
  readonly #encoder?: ReturnType<typeof createEncoder>;
  readonly #originsAt?: ReturnType<typeof originsFrom>;

  constructor(
    timeline: Timeline,
    census: Census,
    settings: Settings,
    { seed, start, history }: Given = {},
  ) {
    const parameters = new Parameters(seed);
    this.parameters = parameters;
    this.#timeline = timeline;
    this.#census = census;
    this.#settings = settings;
    if (!settings.without.includes('decrl')) {
      const entities = start ?? createMatrix(timeline.graph.nodeCount, settings.dimensions);
      this.#encoder = createEncoder(parameters, settings, census, entities);
    }
    const { preset, task } = settings;
    if (preset === 'default') {
      const past = history ?? createHistory(timeline, census, task);
      const prior =
        past instanceof RelationHistory
          ? relationPrior(parameters, past, timeline)
          : entityPrior(parameters, past, timeline);
      this.#head = withAnalogues(prior, parameters, timeline, task);
      this.#originsAt = originsFrom(past.bySubject, census.degrees);
    } else if (task === 'relation') this.#head = paperRelationHead(parameters, census, settings);
    else this.#head = paperEntityHead(parameters, timeline.graph.nodeCount, settings);
  }

  /** Takes trained weights, and gives the entities that training did not see their start. */
  load(weights: State): void {
    const { degrees } = this.#census;
    const trained = createMatrix(degrees.length, this.#settings.dimensions, weights.entities);
    const entities = withNewcomers(trained, degrees, this.#timeline.graph.nodeCount).data;
    this.parameters.restore({ ...weights, entities });
  }

  /** DECRL's vectors for `snapshot`, from those before it. The entities must all differ. */
  encode(
    snapshot: number,
    entities: ArrayLike<number>,
    likeness: Likeness = 'conduct',
  ): Encoding | undefined {
    const window = planWindow(this.#timeline, snapshot, entities, this.#settings);
    return this.#encoder?.(window, this.#originsAt?.(snapshot, window.entities, likeness));
  }

  /** Equations 16 and 17. With a seed for its dropout it is the loss of training, else of evaluation. */
  loss(batch: Batch, seed?: number): tf.Tensor {
    const { values, prior, shortlist, encoding } = this.#forward(batch, seed);
    const [rows, columns] = values.shape;
    const cells = batch.answers.map((answer, at) => {
      const row = batch.rows[at];
      const column = shortlist?.entitiesOf(row).indexOf(answer) ?? answer;
      return row * columns + (column < 0 ? columns - 1 : column);
    });
    const ofAnswers = (all: tf.Tensor) => gatherRows(tf.reshape(all, [all.size, 1]), cells);
    const lossOf = (logits: tf.Tensor) =>
      this.#isBinary
        ? tf.div(tf.sub(tf.sum(tf.softplus(logits)), tf.sum(ofAnswers(logits))), rows)
        : tf.neg(tf.mean(ofAnswers(tf.logSoftmax(logits))));
    const events = lossOf(values);
    if (!encoding) return events;
    const changes = encoding.clusters.flatMap(({ change }) => change ?? []);
    const loss = withSmoothness(events, changes, this.#settings);
    if (!prior) return loss;
    // The prior's own loss gives its gradient, and adds nothing to the value.
    const own = lossOf(prior);
    return tf.add(loss, tf.sub(own, stopGradient(own)));
  }

  score(queries: Queries): Scorer {
    let scorer: Scorer | undefined;
    tf.tidy(() => {
      const { values, shortlist } = this.#forward(queries);
      const chances = toMatrix(this.#isBinary ? tf.sigmoid(values) : tf.softmax(values));
      const kept = { ...chances, data: chances.data.slice() };
      scorer = shortlist?.expand(kept) ?? ((row) => rowOf(kept, row));
    });
    return scorer as Scorer;
  }

  [Symbol.dispose](): void {
    this.parameters.dispose();
  }

  get #isBinary(): boolean {
    return this.#settings.preset === 'paper' && this.#settings.task === 'relation';
  }

  #forward(queries: Queries, seed?: number): Logits & { encoding?: Encoding } {
    let masks = 0;
    const drop: Drop | undefined =
      seed === undefined
        ? undefined
        : (x) => dropout(x, this.#settings.dropout, deriveSeed(seed, masks++));
    let encoding: Encoding | undefined;
    const encode: Encode = (wanted) => {
      encoding = this.encode(queries.snapshot, wanted.items);
      return encoding as Encoding;
    };
    // The default's DECRL learns enough from half of the steps, and the others are quick.
    const alone = this.#settings.preset === 'default' && seed !== undefined && seed % 2 !== 0;
    const logits = this.#head(queries, this.#encoder && !alone ? encode : undefined, drop);
    return { ...logits, encoding };
  }
}
