import {
  arrayState,
  type Backbone,
  type BackboneContext,
  batchQueries,
  type Encoder,
  EncoderInputs,
  embedInChunks,
  RecentNeighbours,
  scoreInChunks,
} from '@driftgraph/backbone';
import { checkInteger, checkNumber, checkOptions, nestState, withDefaults } from '@driftgraph/core';
import {
  Adam,
  evaluate,
  joinParts,
  minimiseWithExtra,
  Parameters,
  pairLoss,
  tf,
  useDevice,
} from '@driftgraph/tensor';
import { HawkesNetwork } from './hawkes-network.ts';
import { intensity } from './intensity.ts';
import { nodeDynamics } from './node-dynamics.ts';
import { OPTION_NAMES, PRESETS, type TrendOptions, trainingDefaults } from './presets.ts';

/** Outside training the histories are always drawn alike, so that a saved model repeats itself. */
const FIXED_SEED = 0;

async function createEncoder(context: BackboneContext, options: TrendOptions): Promise<Encoder> {
  const { graph, start, seed, device, threads } = context;
  await useDevice(device, { threads });
  const inputs = new EncoderInputs(graph, start);
  const neighbours = new RecentNeighbours(graph);
  const parameters = new Parameters(seed);
  const network = new HawkesNetwork(parameters, inputs, neighbours, options);
  const intensityOf = intensity(parameters, start.columns, options.width);
  const dynamicsLoss = nodeDynamics(parameters, start.columns, neighbours);
  const optimiser = new Adam(parameters);
  const scales = arrayState(nestState('scales', inputs.scales));

  return {
    step(batch, { learningRate, seed: stepSeed, extraLoss }) {
      const queries = batchQueries(batch, Boolean(extraLoss));
      const forward = () => {
        const embeddings = network.embed(queries, stepSeed);
        const { logits, adaptation } = intensityOf(embeddings, queries);
        const loss = tf.addN([
          pairLoss(logits, queries),
          tf.sum(tf.mul(tf.mul(adaptation(), options.adaptationWeight), queries.weights)),
          tf.mul(dynamicsLoss(embeddings, batch, queries.rows), options.dynamicsWeight),
        ]);
        return { loss, rows: tf.mul(embeddings, inputs.startScale) };
      };
      return minimiseWithExtra(
        optimiser,
        forward,
        learningRate,
        extraLoss && ((table) => extraLoss.gradient(batch, table, queries.rows)),
      );
    },
    embeddings: () =>
      embedInChunks(start, neighbours, inputs.tick, (queries) =>
        evaluate(() => tf.mul(network.embed(queries, FIXED_SEED), inputs.startScale)),
      ),
    score: (pairs) =>
      scoreInChunks(pairs, (queries) =>
        evaluate(() => intensityOf(network.embed(queries, FIXED_SEED), queries).logits),
      ),
    observe: (events) => neighbours.observe(events),
    ...joinParts(parameters, optimiser, scales, neighbours),
  };
}

/**
 * TREND (Wen and Fang, WWW 2022): a graph network shaped as a Hawkes process, whose intensity has
 * parameters of its own for each event.
 */
export function trend(options: Partial<TrendOptions> = {}): Backbone {
  checkOptions('trend', options, OPTION_NAMES);
  const chosen = withDefaults(PRESETS.default, options);
  checkInteger('neighbours', chosen.neighbours, 1, 30);
  checkInteger('width', chosen.width, 1, 1024);
  checkNumber('dynamicsWeight', chosen.dynamicsWeight);
  checkNumber('adaptationWeight', chosen.adaptationWeight);
  return {
    name: 'trend',
    options,
    defaults: trainingDefaults,
    memory: (size) => 4 * size.nodes * size.width,
    create: (context) => createEncoder(context, withDefaults(PRESETS[context.preset], options)),
  };
}
