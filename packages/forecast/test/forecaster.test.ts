import { Random } from '@driftgraph/core';
import { plantedFacts, readEvents } from '@driftgraph/datasets';
import { rocAuc } from '@driftgraph/eval';
import {
  type ForecasterFit,
  fitForecaster,
  forecastLinks,
  restoreForecaster,
} from '@driftgraph/forecast';
import { graphFromEvents } from '@driftgraph/temporal-graph';
import { beforeAll, describe, expect, test } from 'vitest';
import { dataPath, testOnRealData } from '../../../test/real-data.ts';
import { messages, sum } from './samples.ts';

const all = messages(4400);
const [known, later] = [all.slice(0, 4000), all.slice(4000)];
const namesOf = (predictions) => predictions.map(({ name }) => name);

describe('a forecaster of directed events', () => {
  let fit: ForecasterFit;
  beforeAll(async () => {
    fit = await fitForecaster(graphFromEvents(known, { directed: true }), { every: 100 });
  });

  test('beats counting, and says whom someone will write to and hear from', async () => {
    expect(fit.test.mrr).toBeGreaterThan(fit.baseline.test.mrr);
    const [to, from] = [
      await fit.model.predict({ subject: 'n10', top: 3 }),
      await fit.model.predict({ object: 'n10', top: 3 }),
    ];
    expect(namesOf(to).sort()).toEqual(['n11', 'n12', 'n13']);
    expect(namesOf(from).sort()).toEqual(['n7', 'n8', 'n9']);
    const same = known.filter(({ source, target }) => source === 'n10' && target === to[0].name);
    expect(to[0].occurrences).toBe(same.length);
    expect(to[0].support.map(({ time }) => time)).toEqual(
      same
        .slice(-3)
        .reverse()
        .map(({ time }) => time),
    );
  });

  test("gives probabilities that sum to 1, and chances that grow as the process's own do", async () => {
    const answers = await fit.model.predict({ subject: 'n10', top: 100 });
    expect(sum(answers.map(({ probability }) => probability))).toBeCloseTo(1, 4);
    // A given friend is written to at about this rate, first messages and answers to answers together.
    const rate = (100 * 0.7 * 0.3) / 60;
    for (const ahead of [1, 3, 20]) {
      const friends = await fit.model.predict({ subject: 'n10', top: 3, ahead });
      const chance = sum(friends.map(({ chance }) => chance)) / 3;
      expect(Math.abs(chance - (1 - Math.exp(-rate * ahead)))).toBeLessThan(0.12);
    }
    expect(fit.calibration.error).toBeLessThan(0.04);
  });

  test('finds made-up events surprising, and keeps the order of the events given', async () => {
    const random = new Random(2);
    const fakes = later.slice(0, 30).map(({ time }) => {
      const source = random.below(60);
      return {
        source: `n${source}`,
        target: `n${(source + 10 + random.below(40)) % 60}`,
        time: time + 0.5,
      };
    });
    const bits = await fit.model.surprise([...fakes, ...later]);
    expect(
      rocAuc(
        bits.map((_, row) => Number(row < fakes.length)),
        bits,
      ),
    ).toBeGreaterThan(0.9);
  });

  test('changing a later event changes no earlier surprise', async () => {
    const changed = later.map((event, at) =>
      at < 200 ? event : { ...event, target: `a newcomer ${at}` },
    );
    const [before, after] = [await fit.model.surprise(later), await fit.model.surprise(changed)];
    expect(after.subarray(0, 200)).toEqual(before.subarray(0, 200));
    expect(after[200]).toBeGreaterThan(before[200]);
  });

  test('the test period leaves no trace on the weights, and a seed does', async () => {
    const weightsOf = async (events, seed = 0) => {
      const { metadata, arrays } = (
        await fitForecaster(events, { seed, epochs: 1 })
      ).model.toFile();
      return [
        metadata.forecaster,
        Object.entries(arrays).filter(([name]) => name.startsWith('forecaster.')),
      ];
    };
    const events = known.slice(0, 500);
    const changed = events.map((event, at) =>
      at < 450 ? event : { ...event, target: `a${at}`, time: 2 * at },
    );
    expect(await weightsOf(changed)).toEqual(await weightsOf(events));
    expect(await weightsOf(events, 1)).not.toEqual(await weightsOf(events));
  });

  test('answers the same when restored, and whatever was asked before', async () => {
    const restored = restoreForecaster(fit.model.toFile());
    expect(await restored.predict()).toEqual(await fit.model.predict());
  });

  test('takes in newer events once, and refuses facts and bad questions', async () => {
    const newcomer = [4000, 4001].map((time) => ({ source: 'new', target: 'n40', time }));
    const { model, known: repeated } = fit.model.withFacts([known[7], ...newcomer]);
    expect([repeated, model.facts.factCount]).toEqual([1, 4002]);
    expect(namesOf(await model.predict({ subject: 'new', top: 3 }))).toContain('n40');
    expect(() => model.withFacts(plantedFacts({ snapshots: 1 }))).toThrow('takes events');
    await expect(model.predict({ source: 'n1' })).rejects.toThrow('Did you mean "subject"?');
    await expect(model.predict({ ahead: 0 })).rejects.toThrow('ahead must be');
  });
});

test('without direction, either end can be asked about, and either order is as surprising', async () => {
  const { model } = await fitForecaster(known.slice(0, 3000));
  const answers = await model.predict({ subject: 'n10', top: 6 });
  expect(namesOf(answers).sort()).toEqual(['n11', 'n12', 'n13', 'n7', 'n8', 'n9']);
  expect(namesOf(await model.predict({ object: 'n10', top: 6 }))).toEqual(namesOf(answers));
  const [there, back] = await model.surprise([
    { source: 'n1', target: 'n2', time: 3000 },
    { source: 'n2', target: 'n1', time: 3000 },
  ]);
  expect(there).toBeCloseTo(back, 6);
});

test('a user is offered items, and an item users', async () => {
  const { model } = await fitForecaster(
    known.slice(0, 600).map((event) => ({ ...event, target: `item ${event.target}` })),
  );
  const kindsFor = async (subject) =>
    new Set(namesOf(await model.predict({ subject })).map((name) => name[0]));
  expect([await kindsFor('n10'), await kindsFor('item n10')]).toEqual([new Set('i'), new Set('n')]);
});

test('facts are forecast too, and one of an unknown relation has no surprise', async () => {
  const facts = plantedFacts({ snapshots: 12, factsPerSnapshot: 150 });
  const { model, test, baseline } = await fitForecaster(facts, { task: 'entity' });
  expect(test.mrr).toBeGreaterThan(baseline.test.mrr);
  const [likeliest] = await model.predict();
  const bits = await model.surprise(
    [likeliest, { ...likeliest, relation: 'new' }].map((fact) => ({ ...fact, time: 12 })),
  );
  expect(bits[0]).toBeCloseTo(-Math.log2(likeliest.probability), 0);
  expect(bits[1]).toBeNaN();
});

test('four events are enough, and three times are not', async () => {
  const { model } = await fitForecaster(known.slice(0, 4));
  expect((await model.predict()).every(({ chance }) => chance >= 0 && chance <= 1)).toBe(true);
  await expect(fitForecaster(known.slice(0, 3))).rejects.toThrow('fall at 3 times');
});

describe('forecastLinks', () => {
  test('beats the pairs seen so far', async () => {
    const { test } = await forecastLinks(known, { horizon: 1 });
    expect(test.averagePrecision).toBeGreaterThan(test.seenPairs.averagePrecision + 0.1);
    expect(test.pastPairs.auc).toBeGreaterThan(0.75);
  });

  test('is at chance on random events, so it sees none of them early', async () => {
    const random = new Random(4);
    const noise = known.map((_, at) => ({
      source: `u${random.below(80)}`,
      target: `i${random.below(80)}`,
      time: at >> 2,
    }));
    const { test } = await forecastLinks(noise, { horizon: 1, candidates: 1 });
    expect(Math.abs(test.auc - 0.5)).toBeLessThan(0.04);
  });

  testOnRealData('passes the best published average precision on CollegeMsg', async () => {
    const graph = await readEvents(dataPath('collegemsg', 'CollegeMsg.txt.gz'));
    const { test } = await forecastLinks(graph, { horizon: 1, candidates: 1, epochs: 1 });
    expect(test.averagePrecision).toBeGreaterThan(0.9735);
  });
});
