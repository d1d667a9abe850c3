import { Random } from '@driftgraph/core';
import { plantedFacts } from '@driftgraph/datasets';
import { fitDecrl } from '@driftgraph/decrl';
import { factsFromColumns, factsFromRecords, joinFacts } from '@driftgraph/temporal-graph';
import { tf } from '@driftgraph/tensor';
import { describe, expect, test } from 'vitest';
import { fact, MODELS, SMALL } from './samples.ts';

const mrrOf = (scores) => scores.bothWay.filtered.mrr;
const planted = plantedFacts({ snapshots: 20 });
const busy = plantedFacts({ snapshots: 10, factsPerSnapshot: 150 });
const between = (facts, start, end) =>
  facts.slice(facts.countBefore(start), facts.countBefore(end));

describe.each(MODELS)('the $preset preset on the $task task', (model) => {
  const options = { ...SMALL, ...model, epochs: 1 };

  test('facts at or after T change no score for T', async () => {
    const [train, valid] = [between(planted, 0, 8), between(planted, 8, 10)];
    const asked = between(planted, 10, 11).slice(0, 10);
    const ranksWith = async (seed) => {
      const others = between(plantedFacts({ snapshots: 13, noise: 1, seed }), 10, 13);
      const fit = await fitDecrl({ train, valid, test: joinFacts(asked, others) }, options);
      const { subjects, relations, objects, times } = fit.model.facts.slice(fit.ranks.firstFact);
      return Array.from(asked.subjects, (subject, index) => {
        const at = subjects.findIndex(
          (s, i) =>
            s === subject &&
            relations[i] === asked.relations[index] &&
            objects[i] === asked.objects[index] &&
            times[i] === 10,
        );
        return [...fit.ranks.bothWay.raw.subarray(2 * at, 2 * at + 2)];
      });
    };
    expect(await ranksWith(1)).toEqual(await ranksWith(2));
  });

  test('on facts drawn at random, MRR is at chance', async () => {
    const facts = plantedFacts({ snapshots: 10, factsPerSnapshot: 200, noise: 1 });
    const { test } = await fitDecrl(
      { train: between(facts, 0, 5), test: between(facts, 5, 10) },
      options,
    );
    const candidates = model.task === 'relation' ? 2 * facts.relationCount : facts.entityCount;
    let chance = 0;
    for (let rank = 1; rank <= candidates; rank++) chance += 1 / rank / candidates;
    expect(Math.abs(test.bothWay.raw.mrr - chance)).toBeLessThan(0.02);
  });

  test('a seed gives the same weights on any number of threads, and leaves no tensor', async () => {
    const facts = between(planted, 0, 6);
    const weightsOf = async (more) =>
      (await fitDecrl(facts, { ...options, ...more })).model.toFile().arrays;
    const first = await weightsOf({ seed: 1, threads: 1 });
    const tensors = tf.memory().numTensors;
    expect(await weightsOf({ seed: 1, threads: 2 })).toEqual(first);
    expect(await weightsOf({ seed: 2 })).not.toEqual(first);
    expect(tf.memory().numTensors).toBe(tensors);
  });
});

test.each(['relation', 'entity'])(
  'the default learns more about the %s than counting',
  async (task) => {
    const { test, baseline, epochs } = await fitDecrl(busy, {
      ...SMALL,
      task,
      learningRate: 0.02,
      epochs: 8,
    });
    expect(mrrOf(test)).toBeGreaterThan(mrrOf(baseline.test) + 0.02);
    expect(epochs).toHaveLength(8);
  },
);

test.each(['relation', 'entity'])(
  'the forecaster of the %s task learns the same weights with DECRL as without it',
  async (task) => {
    const forecasterOf = async (without) => {
      const { model } = await fitDecrl(planted, { ...SMALL, task, without, epochs: 1 });
      return Object.entries(model.toFile().arrays).filter(([name]) =>
        name.startsWith('forecaster.'),
      );
    };
    const alone = await forecasterOf(['decrl']);
    expect(alone.length).toBeGreaterThan(5);
    expect(await forecasterOf([])).toEqual(alone);
  },
);

test('DECRL forecasts for a pair what others of its bloc have just begun to do', async () => {
  const random = new Random(1);
  const member = (bloc) => `${bloc * 100 + random.below(40)}`;
  const doings = Array.from({ length: 30 }, () => random.below(8));
  const rows = Array.from({ length: 20 * 30 }, (_, at) => {
    const [time, bloc] = [Math.floor(at / 30), at % 3];
    const relation = doings[3 * Math.floor((time + bloc) / 3) + bloc];
    return fact(member(bloc), `r${relation}`, member(bloc), time);
  });
  const options = { ...SMALL, learningRate: 0.03, epochs: 3 };
  const forwardWithout = async (without) =>
    (await fitDecrl(factsFromRecords(rows), { ...options, without })).valid.forward.raw.mrr;
  expect(await forwardWithout([])).toBeGreaterThan((await forwardWithout(['decrl'])) + 0.1);
});

test('DECRL alone learns which relations join which blocs', async () => {
  const options = { ...SMALL, preset: 'paper', learningRate: 0.03, dropout: 0, epochs: 12 };
  const { test } = await fitDecrl(busy, options);
  // Chance is 0.21 with 16 candidates.
  expect(mrrOf(test)).toBeGreaterThan(0.4);
});

test('a model that learns nothing stops early, and answers by counts', async () => {
  const options = { ...SMALL, task: 'entity', without: ['decrl'], learningRate: 0 };
  const { epochs, valid, baseline } = await fitDecrl(planted, options);
  expect(epochs.length).toBeLessThan(10);
  expect(mrrOf(valid)).toBeGreaterThanOrEqual(mrrOf(baseline.valid));
});

test('a repeated fact is counted once as history, and ranked each time', async () => {
  const rows = [0, 1, 2].map((time) => fact('a', 'old', 'b', time));
  rows.push(fact('a', 'new', 'b', 3), fact('a', 'old', 'b', 4), fact('a', 'old', 'b', 4));
  const facts = factsFromRecords(rows);
  const splits = { train: facts.slice(0, 3), valid: facts.slice(3, 4), test: facts.slice(4) };
  const { baseline, ranks } = await fitDecrl(splits, { ...SMALL, epochs: 1 });
  // By age^−0.6, "old" weighs 0.66 + 0.52 + 0.44, and "new" 1.
  expect(baseline.test.forward.raw.mrr).toBe(1);
  expect(ranks.forward.raw).toHaveLength(2);
  expect(ranks.bothWay.raw).toHaveLength(4);
});

describe('splitting', () => {
  const quick = { ...SMALL, without: ['decrl'], epochs: 1 };

  test('plain facts are split 80, 10 and 10 by time', async () => {
    expect((await fitDecrl(planted, quick)).snapshots).toEqual({ train: 16, valid: 2, test: 2 });
  });

  test('without validation facts, the end of training validates', async () => {
    const splits = { train: between(planted, 0, 15), test: between(planted, 15, 20) };
    expect((await fitDecrl(splits, quick)).snapshots).toEqual({ train: 13, valid: 2, test: 5 });
  });

  test('a snapshot that two splits share goes to the later one', async () => {
    const splits = { train: between(planted, 0, 13), valid: between(planted, 13, 20) };
    const { snapshots, test } = await fitDecrl(splits, { ...quick, every: 4 });
    expect({ snapshots, test }).toEqual({ snapshots: { train: 3, valid: 2, test: 0 } });
  });

  test('times to the second are grouped into round snapshots', async () => {
    const facts = plantedFacts({ snapshots: 1200, factsPerSnapshot: 1 });
    const stamped = factsFromColumns({
      ...facts,
      times: facts.times.map((time) => 1.7e9 + 7001 * time),
    });
    expect((await fitDecrl(stamped, quick)).model.every).toBe(86400);
  });

  test('a huge snapshot is taken in batches', async () => {
    const huge = plantedFacts({ snapshots: 2, factsPerSnapshot: 12_000, entities: 300 });
    const later = between(plantedFacts({ snapshots: 4 }), 2, 4);
    const { ranks } = await fitDecrl(joinFacts(huge, later), { ...SMALL, epochs: 1 });
    expect(ranks.forward.raw).toHaveLength(40);
  });

  test('too few snapshots, and splits that overlap, are refused', async () => {
    await expect(fitDecrl(between(planted, 0, 1))).rejects.toThrow('fall in 1 snapshot,');
    await expect(fitDecrl(planted, { every: 10 })).rejects.toThrow('shorter snapshot length');
    await expect(fitDecrl({ train: planted, test: planted })).rejects.toThrow('follow each other');
  });
});

test.each([
  [{ dimensions: 7 }, 'must be even'],
  [{ task: 'time' }, 'task must be one of'],
  [{ without: ['gate'] }, 'without must be one of'],
  [{ preset: 'paper', without: ['decrl'] }, 'DECRL alone'],
  [{ epoch: 1 }, 'Did you mean "epochs"'],
  [{ epochs: 0 }, 'epochs must be'],
  [{ device: 'cpu' }, 'device must be one of'],
])('the options %j are refused', (options, message) =>
  expect(fitDecrl(planted, options)).rejects.toThrow(message),
);

test('training reports its progress, and stops when aborted', async () => {
  const controller = new AbortController();
  const onProgress = ({ phase }) =>
    phase === 'training DECRL' && controller.abort(new Error('Enough.'));
  const tensors = tf.memory().numTensors;
  const fitting = fitDecrl(planted, { ...SMALL, onProgress, signal: controller.signal });
  await expect(fitting).rejects.toThrow('Enough.');
  expect(tf.memory().numTensors).toBe(tensors);
});
