import { readEvents } from '@driftgraph/datasets';
import { fitDecrl, loadDecrl } from '@driftgraph/decrl';
import { fitForecaster, forecastLinks, loadForecaster } from '@driftgraph/forecast';
import { EPOCHS, type Feature, type Features, into } from './feature.ts';
import { eventsIn, factsIn, laterEventsIn, savedRun, writeTable } from './inputs.ts';

/** One question is asked for every so many facts. */
const FACTS_PER_QUESTION = 20;

const linksWith = (usual: number, candidates?: 'all'): Feature => ({
  usual,
  prepare(folder, rows) {
    const { graph, path } = eventsIn(folder, rows);
    return {
      library: () => forecastLinks(graph, { candidates }),
      command: ['links', path, ...(candidates ? ['--candidates', candidates] : [])],
    };
  },
});

const trainBriefly = (folder: string, path: string) =>
  savedRun(folder, 'forecast', 'train', path, '--epochs', 1);

async function trainedOnFacts(folder: string, rows: number) {
  const { facts, path } = factsIn(folder, rows);
  const saved = trainBriefly(folder, path);
  const pairAt = (fact: number) => ({
    subject: facts.entityNames[facts.subjects[fact]],
    object: facts.entityNames[facts.objects[fact]],
  });
  return { saved, model: await loadDecrl(saved), pairAt };
}

async function trainedOnEarlierEvents(folder: string, rows: number, laterShare?: number) {
  const { earlier, later } = laterEventsIn(folder, rows, laterShare);
  const saved = trainBriefly(folder, earlier);
  const [model, events] = [await loadForecaster(saved), await readEvents(later)];
  return { saved, model, events, path: later };
}

export const FORECASTING_FEATURES: Features = {
  links: linksWith(10_000),
  'links-all': linksWith(1000, 'all'),
  'forecast-train': {
    usual: 2000,
    prepare(folder, rows) {
      const { facts, path } = factsIn(folder, rows);
      return {
        library: () => fitDecrl(facts, { epochs: EPOCHS }),
        command: ['forecast', 'train', path, '--epochs', EPOCHS, ...into(folder)],
      };
    },
  },
  'forecast-log': {
    usual: 2000,
    prepare(folder, rows) {
      const { graph, path } = eventsIn(folder, rows);
      return {
        library: () => fitForecaster(graph, { epochs: EPOCHS }),
        command: ['forecast', 'train', path, '--epochs', EPOCHS, ...into(folder)],
      };
    },
  },
  'forecast-predict': {
    usual: 1000,
    async prepare(folder, rows) {
      const { saved, model, pairAt } = await trainedOnFacts(folder, rows);
      const { subject, object } = pairAt(0);
      return {
        library: () => model.predict({ subject, object }),
        command: ['forecast', 'predict', saved, '--subject', subject, '--object', object],
      };
    },
  },
  'forecast-queries': {
    usual: 1000,
    async prepare(folder, rows) {
      const { saved, model, pairAt } = await trainedOnFacts(folder, rows);
      const length = rows / FACTS_PER_QUESTION;
      const questions = Array.from({ length }, (_, row) => pairAt(row * FACTS_PER_QUESTION));
      const cells = questions.map(({ subject, object }) => [subject, object]);
      const path = writeTable(folder, 'queries.csv', ['subject', 'object'], cells);
      return {
        async library() {
          for (const question of questions) await model.predict(question);
        },
        command: ['forecast', 'predict', saved, '--queries', path],
      };
    },
  },
  'forecast-score': {
    usual: 2000,
    async prepare(folder, rows) {
      const { saved, model, events, path } = await trainedOnEarlierEvents(folder, rows, 0.5);
      return {
        library: () => model.surprise(events),
        command: ['forecast', 'score', saved, path, ...into(folder)],
      };
    },
  },
  'forecast-update': {
    usual: 2000,
    async prepare(folder, rows) {
      const { saved, model, events, path } = await trainedOnEarlierEvents(folder, rows);
      return {
        // The history is read at the first question, as it is for the command's report.
        library: () => model.withFacts(events).model.predict({}),
        command: ['update', saved, path],
      };
    },
  },
  'forecast-export': {
    usual: 1000,
    async prepare(folder, rows) {
      const { saved, model } = await trainedOnFacts(folder, rows);
      return {
        async library() {
          await model.embeddings();
          for await (const _snapshot of model.memberships());
        },
        command: ['forecast', 'export', saved, ...into(folder)],
      };
    },
  },
};
