import { createMatrix, deriveSeed, rowOf, type State } from '@driftgraph/core';
import { dropout, gatherRows, Parameters, tf } from '@driftgraph/tensor';
import type { Census } from './census.ts';
import { convTransE, type Drop } from './decoder.ts';
import { withNewcomers } from './encoder/base-tables.ts';
import { createEncoder, type Encoding } from './encoder/encoder.ts';
import { toMatrix } from './encoder/layers.ts';
import { withSmoothness } from './encoder/smoothness.ts';
import { planWindow } from './encoder/window.ts';
import type { Head, Logits, Reading, Scorer } from './head.ts';
import { entityPrior } from './history/entity-prior.ts';
import { createHistory, type History } from './history/history.ts';
import { RelationHistory } from './history/relation-history.ts';
import { relationPrior } from './history/relation-prior.ts';
import { Numbering } from './numbering.ts';
import type { Batch, Queries } from './queries.ts';
import type { Settings } from './settings.ts';
import type { Timeline } from './timeline.ts';

/** Equation 15, before the sigmoid or softmax. Only relations have a bias. */
function paperHead(parameters: Parameters, { relationCounts }: Census, { task }: Settings): Head {
  const total = relationCounts.reduce((sum, count) => sum + count + 1, 0);
  const logShares = Array.from(relationCounts, (count) => Math.log((count + 1) / total));
  const bias = task === 'relation' && parameters.create('bias', [logShares.length], logShares);
  return (_, reading) => {
    const { queries, candidates } = reading as Reading;
    const products = tf.matMul<tf.Tensor2D>(queries, candidates, false, true);
    return { values: bias ? tf.add(products, bias) : products };
  };
}

/** The whole model as a function of its weights, on the device in use. */
export class Network implements Disposable {
  readonly parameters: Parameters;
  readonly #timeline: Timeline;
  readonly #census: Census;
  readonly #settings: Settings;
  readonly #head: Head;
  readonly #decrl?: {
    encode: ReturnType<typeof createEncoder>;
    decode: ReturnType<typeof convTransE>;
  };

  constructor(timeline: Timeline, census: Census, settings: Settings, seed = 0, history?: History) {
    const parameters = new Parameters(seed);
    this.parameters = parameters;
    this.#timeline = timeline;
    this.#census = census;
    this.#settings = settings;
    if (!settings.without.includes('decrl')) {
      const degrees = new Int32Array(timeline.graph.nodeCount);
      degrees.set(census.degrees);
      this.#decrl = {
        encode: createEncoder(parameters, settings, { ...census, degrees }, seed),
        decode: convTransE(parameters, settings),
      };
    }
    if (settings.preset === 'paper') this.#head = paperHead(parameters, census, settings);
    else {
      const past = history ?? createHistory(timeline, settings.task);
      this.#head =
        past instanceof RelationHistory
          ? relationPrior(parameters, past, timeline.relationCount, settings)
          : entityPrior(parameters, past, timeline.relationCount, settings);
    }
  }

  /** Takes trained weights, and gives the entities that training did not see their start. */
  load(weights: State): void {
    const { degrees } = this.#census;
    const trained = createMatrix(degrees.length, this.#settings.dimensions, weights.entities);
    const entities = withNewcomers(trained, degrees, this.#timeline.graph.nodeCount).data;
    this.parameters.restore({ ...weights, entities });
  }

  /** DECRL's vectors for `snapshot`, from those before it. The entities must all differ. */
  encode(snapshot: number, entities: ArrayLike<number>): Encoding | undefined {
    return this.#decrl?.encode(planWindow(this.#timeline, snapshot, entities, this.#settings));
  }

  /** Equations 16 and 17. With a seed for its dropout it is the loss of training, else of evaluation. */
  loss(batch: Batch, seed?: number): tf.Tensor {
    let masks = 0;
    const drop: Drop | undefined =
      seed === undefined
        ? undefined
        : (x) => dropout(x, this.#settings.dropout, deriveSeed(seed, masks++));
    const { values, shortlist, encoding } = this.#forward(batch, drop);
    const [rows, columns] = values.shape;
    const cells = batch.answers.map((answer, at) => {
      const row = batch.rows[at];
      return row * columns + (shortlist?.columnOf(row, answer) ?? answer);
    });
    const ofAnswers = (all: tf.Tensor) => gatherRows(tf.reshape(all, [all.size, 1]), cells);
    const loss = this.#isBinary
      ? tf.div(tf.sub(tf.sum(tf.softplus(values)), tf.sum(ofAnswers(values))), rows)
      : tf.neg(tf.mean(ofAnswers(tf.logSoftmax(values))));
    if (!encoding) return loss;
    const changes = encoding.clusters.flatMap(({ change }) => change ?? []);
    return withSmoothness(loss, changes, this.#settings);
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

  #forward(queries: Queries, drop?: Drop): Logits & { encoding?: Encoding } {
    const { task, preset } = this.#settings;
    const wanted = new Numbering();
    const encodesAll = task === 'entity' && preset === 'paper';
    if (encodesAll) this.#timeline.graph.ids.forEach((_, entity) => void wanted.rowOf(entity));
    const subjectRows = wanted.rowsOf(queries.subjects);
    const givenRows = task === 'relation' ? wanted.rowsOf(queries.givens) : queries.givens;
    const encoding = this.encode(queries.snapshot, wanted.items);
    if (!encoding || !this.#decrl) return this.#head(queries, undefined, drop);

    const { entities, relations, base } = encoding;
    const subjects = gatherRows(entities, subjectRows);
    const givens = gatherRows(task === 'relation' ? entities : relations, givenRows);
    const candidates = task === 'relation' ? relations : encodesAll ? entities : base;
    const decoded = this.#decrl.decode(subjects, givens, drop);
    return {
      ...this.#head(queries, { queries: decoded, candidates, subjects, givens }, drop),
      encoding,
    };
  }
}
