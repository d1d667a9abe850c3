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
import {
  checkInteger,
  checkNumber,
  checkOptions,
  InputError,
  nestState,
  withDefaults,
} from '@driftgraph/core';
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
import { Memory } from './memory.ts';
import { Network, type TgnOptions } from './network.ts';
import { OPTION_NAMES, PRESETS, trainingDefaults } from './presets.ts';

async function createEncoder(context: BackboneContext, options: TgnOptions): Promise<Encoder> {
  const { graph, start, settings, seed, device, threads } = context;
  await useDevice(device, { threads });
  const inputs = new EncoderInputs(graph, start);
  const neighbours = new RecentNeighbours(graph);
  const memory = new Memory(neighbours.log, inputs, graph.directed);
  const parameters = new Parameters(seed);
  const network = new Network(parameters, { inputs, neighbours, memory }, options);
  const optimiser = new Adam(parameters);
  const scales = arrayState(nestState('scales', inputs.scales));

  const eventsPerBatch = Math.ceil(settings.batchSize / (graph.directed ? 1 : 2));
  const update = (nodes: number[]) => evaluate(() => network.updatedMemories(nodes));
  const rememberUntil = (time: number) => memory.moveTo(time, eventsPerBatch, update);

  return {
    async step(batch, { learningRate, seed: stepSeed, extraLoss }) {
      const waiting = await memory.deliverUntil(batch.times[0], eventsPerBatch, update);
      const queries = batchQueries(batch, Boolean(extraLoss));
      const forward = () => {
        const embeddings = network.embed(queries, { seed: stepSeed, waiting });
        const loss = pairLoss(network.decode(embeddings, queries), queries);
        return { loss, rows: extraLoss ? tf.mul(embeddings, inputs.startScale) : embeddings };
      };
      return minimiseWithExtra(
        optimiser,
        forward,
        learningRate,
        extraLoss && ((table) => extraLoss.gradient(batch, table, queries.rows)),
      );
    },
    async embeddings() {
      await rememberUntil(Infinity);
      return embedInChunks(start, neighbours, inputs.tick, (queries) =>
        evaluate(() => tf.mul(network.embed(queries), inputs.startScale)),
      );
    },
    async score(pairs) {
      const latest = neighbours.log.times[neighbours.log.count - 1];
      const early = pairs.times.find((time) => time <= latest);
      if (early !== undefined) {
        throw new InputError(
          `TGN remembers events up to time ${latest}, so it cannot predict time ${early}. Score pairs before observing them.`,
        );
      }
      await rememberUntil(Infinity);
      return scoreInChunks(pairs, (queries) =>
        evaluate(() => network.decode(network.embed(queries), queries)),
      );
    },
    async observe(events) {
      await rememberUntil(Infinity);
      neighbours.observe(events);
      await rememberUntil(Infinity);
    },
    ...joinParts(parameters, optimiser, scales, neighbours, memory),
  };
}

/**
 * TGN (Rossi et al., 2020): each node has a memory that its events update, and is embedded by
 * attending to its latest events.
 */
export function tgn(options: Partial<TgnOptions> = {}): Backbone {
  checkOptions('tgn', options, OPTION_NAMES);
  const { neighbours, heads, width, dropout } = withDefaults(PRESETS.default, options);
  checkInteger('neighbours', neighbours, 1, 100);
  checkInteger('heads', heads, 1, 64);
  checkInteger('width', width, 1, 1024);
  checkNumber('dropout', dropout, 0, 0.9);
  return {
    name: 'tgn',
    options,
    needsTimeOrder: true,
    linksFromRandomStart: true,
    defaults: trainingDefaults,
    // Two memories, h⁰, a message and the result, in four bytes a value.
    memory: (size) => 20 * size.nodes * size.width,
    create: (context) => createEncoder(context, withDefaults(PRESETS[context.preset], options)),
  };
}
