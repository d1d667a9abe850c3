import {
  createMatrix,
  deriveSeed,
  InputError,
  type Matrix,
  rowOf,
  type State,
} from '@driftgraph/core';
import type { Batch, Queries, Ranking, Scorer, Timeline } from '@driftgraph/forecast/internal';
import { gatherRows, Parameters, tf } from '@driftgraph/tensor';
import { analogueHead } from './analogues.ts';
import type { Census } from './census.ts';
import type { Drop } from './decoder.ts';
import { withNewcomers } from './encoder/base-tables.ts';
import { createEncoder, type Encoding } from './encoder/encoder.ts';
import { toMatrix } from './encoder/layers.ts';
import { withSmoothness } from './encoder/smoothness.ts';
import { planWindow } from './encoder/window.ts';
import type { Asked, Encode, Head } from './head.ts';
import { type Likeness, originsFrom } from './origins.ts';
import { paperEntityHead, paperRelationHead } from './paper-head.ts';
import { presetOf } from './presets.ts';
import type { Settings } from './settings.ts';
import { answerColumns, corrected, tabulate } from './shortlists.ts';

interface Start {
  /** What a network that is to be trained starts from. Any other must `load` its weights. */
  readonly seed?: number;
  readonly start?: Matrix;
  /** Stands in for the encoder, whose weights are then not loaded. */
  readonly vectors?: Encode;
}

/** DECRL as a function of its weights, on the device in use. */
export class Network implements Disposable {
  readonly parameters: Parameters;
  readonly #timeline: Timeline;
  readonly #census: Census;
  readonly #settings: Settings;
  readonly #corrects: boolean;
  readonly #head: Head;
  readonly #vectors?: Encode;
  readonly #encoder?: ReturnType<typeof createEncoder>;
  readonly #originsAt?: ReturnType<typeof originsFrom>;

  constructor(
    timeline: Timeline,
    census: Census,
    settings: Settings,
    { seed, start, vectors }: Start = {},
  ) {
    if (settings.without.includes('decrl')) {
      throw new InputError(
        'This model was trained without decrl: it has no embeddings or clusters.',
      );
    }
    const parameters = new Parameters(seed);
    const { corrects, placesEntities } = presetOf(settings);
    const { nodeCount } = timeline.graph;
    this.parameters = parameters;
    this.#timeline = timeline;
    this.#census = census;
    this.#settings = settings;
    this.#corrects = corrects;
    this.#vectors = vectors;
    if (!vectors) {
      const table = start ?? createMatrix(nodeCount, settings.dimensions);
      this.#encoder = createEncoder(parameters, settings, census, table);
      this.#originsAt = placesEntities ? originsFrom(timeline, census.degrees) : undefined;
    }
    if (corrects) this.#head = analogueHead(parameters, timeline, settings.task);
    else if (settings.task === 'relation')
      this.#head = paperRelationHead(parameters, census, settings);
    else this.#head = paperEntityHead(parameters, nodeCount, settings);
  }

  /** Takes trained weights, and gives the entities that training did not see their start. */
  load(weights: State): void {
    if (!this.#encoder) {
      this.parameters.restore(weights);
      return;
    }
    const { degrees } = this.#census;
    const trained = createMatrix(degrees.length, this.#settings.dimensions, weights.entities);
    const entities = withNewcomers(trained, degrees, this.#timeline.graph.nodeCount).data;
    this.parameters.restore({ ...weights, entities });
  }

  /** DECRL's vectors for `snapshot`, from those before it. The entities must all differ. */
  encode(snapshot: number, entities: ArrayLike<number>, likeness: Likeness = 'conduct'): Encoding {
    if (!this.#encoder) throw new Error('This network was given its vectors, and has no encoder.');
    const window = planWindow(this.#timeline, snapshot, entities, this.#settings);
    return this.#encoder(window, this.#originsAt?.(snapshot, window.entities, likeness));
  }

  /** Equations 16 and 17. With a seed for its dropout it is the loss of training, else of evaluation. */
  loss(batch: Batch & Asked, seed?: number): tf.Tensor {
    const { logits, encoding } = this.#forward(batch, seed);
    const [rows, columns] = logits.shape;
    const answers = batch.shortlists ? answerColumns(batch, batch.shortlists) : batch.answers;
    const cells = answers.map((column, at) => batch.rows[at] * columns + column);
    const ofAnswers = (all: tf.Tensor) => gatherRows(tf.reshape(all, [all.size, 1]), cells);
    const events = this.#isBinary
      ? tf.div(tf.sub(tf.sum(tf.softplus(logits)), tf.sum(ofAnswers(logits))), rows)
      : tf.neg(tf.mean(ofAnswers(tf.logSoftmax(logits))));
    const changes = encoding.clusters.flatMap(({ change }) => change ?? []);
    return withSmoothness(events, changes, this.#settings);
  }

  /** A row for each query, with the columns of the head's logits. */
  chances(queries: Asked): Matrix {
    return tf.tidy(() => {
      const { logits } = this.#forward(queries);
      const chances = toMatrix(this.#isBinary ? tf.sigmoid(logits) : tf.softmax(logits));
      return { ...chances, data: chances.data.slice() };
    });
  }

  score(queries: Asked): Scorer {
    const chances = this.chances(queries);
    return (row) => rowOf(chances, row);
  }

  /** The forecaster's rankings as DECRL has them: corrected, or replaced by its own. */
  refine(queries: Queries, rankings: Ranking[]): Ranking[] {
    const shortlists = this.#corrects ? tabulate(rankings) : undefined;
    const chances = this.chances({ ...queries, shortlists });
    const candidates = [...Array(chances.columns).keys()];
    return rankings.map((ranking, row) =>
      shortlists
        ? corrected(ranking, shortlists, row, rowOf(chances, row))
        : { candidates, probabilities: rowOf(chances, row) },
    );
  }

  [Symbol.dispose](): void {
    this.parameters.dispose();
  }

  get #isBinary(): boolean {
    return !this.#corrects && this.#settings.task === 'relation';
  }

  #forward(queries: Asked, seed?: number): { logits: tf.Tensor2D; encoding: Encoding } {
    let masks = 0;
    const drop: Drop | undefined =
      seed === undefined
        ? undefined
        : () => ({ rate: this.#settings.dropout, seed: deriveSeed(seed, masks++) });
    let encoding: Encoding | undefined;
    const encode: Encode = (wanted) => {
      encoding = this.#vectors?.(wanted) ?? this.encode(queries.snapshot, wanted.items);
      return encoding;
    };
    const logits = this.#head(queries, encode, drop);
    return { logits, encoding: encoding as Encoding };
  }
}
