import {
  arrayState,
  type Backbone,
  type BackboneContext,
  type Encoder,
} from '@driftgraph/backbone';
import {
  checkChoice,
  checkNumber,
  checkOptions,
  type Matrix,
  nestState,
  type OptionNames,
  unnestState,
  withDefaults,
} from '@driftgraph/core';
import { inSlabs, perform, quietPause } from '@driftgraph/core/internal';
import { Arena } from '@driftgraph/kernels/internal';
import { LinkScorer } from './link-scores.ts';
import { createParameters } from './optimiser.ts';
import { type HtneOptions, PRESETS, trainingDefaults } from './presets.ts';
import { TableDescent } from './table-descent.ts';

const HTNE_OPTIONS: OptionNames<HtneOptions> = { margin: true, optimiser: ['optimizer'] };

async function createEncoder(context: BackboneContext, options: HtneOptions): Promise<Encoder> {
  const { graph, start, settings, threads } = context;
  const { margin, optimiser } = options;
  const arena = new Arena();
  const table = arena.matrix(start.rows, start.columns);
  const copyRows = ({ data }: Matrix, first: number) => table.data.set(data, first * table.columns);
  await perform(inSlabs(start, copyRows), quietPause());
  const embedding = createParameters(arena, table.data, optimiser);
  const decay = createParameters(arena, arena.float32(start.rows).fill(1), optimiser);
  const steps = new Float64Array(1);
  const { values, ...moments } = embedding;
  const rows = arrayState(nestState('embedding', { values }));
  const rest = arrayState({
    ...nestState('embedding', moments),
    ...nestState('decay', { ...decay }),
    steps,
  });
  const scorer = new LinkScorer(graph, table, decay.values, settings.history);
  const saveBesideRows = () => ({ ...rest.save(), ...nestState('links', scorer.save()) });
  let descent: TableDescent | undefined;
  return {
    step(batch, { learningRate, extraLoss }) {
      if (descent?.batch !== batch || descent.extraTerms !== extraLoss?.terms) {
        descent?.[Symbol.dispose]();
        descent = new TableDescent(
          { table, embedding, decay, margin, threads },
          batch,
          extraLoss?.terms,
        );
      }
      return descent.step(
        learningRate,
        ++steps[0],
        extraLoss?.terms ? undefined : extraLoss?.gradient(batch, table),
      );
    },
    embeddings: () => table,
    score: (pairs) => scorer.score(pairs),
    observe: (events) => scorer.observe(events),
    save: () => ({ ...rows.save(), ...saveBesideRows() }),
    saveBesideRows,
    restore(state) {
      if ('embedding.values' in state) rows.restore(state);
      rest.restore(state);
      scorer.restore(unnestState('links', state));
    },
    dispose() {
      descent?.[Symbol.dispose]();
      arena[Symbol.dispose]();
    },
  };
}

/**
 * HTNE (Zuo et al., KDD 2018): an embedding table in which a node's recent neighbours excite its
 * next event, as in a Hawkes process.
 */
export function htne(options: Partial<HtneOptions> = {}): Backbone {
  checkOptions('htne', options, HTNE_OPTIONS);
  if (options.margin !== undefined) checkNumber('margin', options.margin, -100, 100);
  if (options.optimiser !== undefined) checkChoice('optimiser', options.optimiser, ['sgd', 'adam']);
  return {
    name: 'htne',
    refinesStart: true,
    ignoresFeatures: true,
    options,
    defaults: trainingDefaults,
    memory: ({ nodes, width, preset }) =>
      4 * nodes * width * (withDefaults(PRESETS[preset], options).optimiser === 'adam' ? 3 : 1),
    create: (context) => createEncoder(context, withDefaults(PRESETS[context.preset], options)),
  };
}
