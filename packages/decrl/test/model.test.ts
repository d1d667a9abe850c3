import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { rowOf } from '@driftgraph/core';
import { plantedFacts, readFacts } from '@driftgraph/datasets';
import { type DecrlModel, fitDecrl, loadDecrl, restoreDecrl } from '@driftgraph/decrl';
import { scoreClustering } from '@driftgraph/eval';
import { readModelFile } from '@driftgraph/store';
import { factsFromRecords, joinFacts } from '@driftgraph/temporal-graph';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { fact, MODELS, SMALL } from './samples.ts';

const folder = mkdtempSync(join(tmpdir(), 'decrl-'));
afterAll(() => rmSync(folder, { recursive: true }));

const facts = plantedFacts({ snapshots: 12 });
const sum = (values) => values.reduce((total, value) => total + value, 0);

describe.each(MODELS)('a $preset model of the $task task', (options) => {
  const given = options.task === 'relation' ? { object: 'e5' } : { relation: 'r5' };
  const question = { subject: 'e1', ...given, top: 100 };
  let model: DecrlModel;
  beforeAll(async () => {
    ({ model } = await fitDecrl(facts, { ...SMALL, ...options, epochs: 3 }));
  });

  test('gives each candidate a probability, best first', async () => {
    const chances = (await model.predict(question)).map(({ probability }) => probability);
    expect(chances).toHaveLength(options.task === 'relation' ? 8 : 60);
    expect(chances).toEqual(chances.toSorted((a, b) => b - a));
    expect(sum(chances)).toBeCloseTo(1, 5);
  });

  test('answers a question with any parts left open', async () => {
    const whole = { subject: 'e1', relation: 'r5', object: 'e5' };
    for (let given = 0; given < 8; given++) {
      const pattern = Object.fromEntries(
        Object.entries(whole).filter((_, at) => given & (1 << at)),
      );
      const answers = await model.predict({ ...pattern, top: 3 });
      expect(answers).toMatchObject(new Array(given === 7 ? 1 : 3).fill(pattern));
      expect(sum(answers.map(({ probability }) => probability))).toBeLessThanOrEqual(1);
    }
  });

  test('answers the same after it is saved and loaded', async () => {
    const path = join(folder, `${options.preset}-${options.task}`);
    await model.save(path);
    expect(await (await loadDecrl(path)).predict(question)).toEqual(await model.predict(question));
  });

  test('takes newer facts and new entities without training', async () => {
    const rows = [
      fact('new', 'r5', 'e5', 12),
      fact('e1', 'r5', 'new', 12),
      fact('e1', 'r99', 'e2', 12),
    ];
    const { model: newer, unknownRelations } = model.withFacts(factsFromRecords(rows));
    expect(unknownRelations).toEqual(['r99']);
    const predictions = await newer.predict({ ...question, subject: 'new' });
    const repeat = predictions.find(({ occurrences }) => occurrences === 1);
    expect(repeat.support[0]).toEqual(rows[0]);
    if (options.preset === 'default') expect(predictions.indexOf(repeat)).toBeLessThan(3);
    expect(await newer.predict(question)).not.toEqual(await model.predict(question));
  });
});

describe('a trained model', () => {
  let model: DecrlModel;
  beforeAll(async () => {
    ({ model } = await fitDecrl(facts, { ...SMALL, epochs: 4 }));
  });

  test('supports an answer by the same fact, latest first, and then by its reverse', async () => {
    const rows = [fact('x', 'r1', 'y', 20), fact('x', 'r1', 'y', 21), fact('y', 'r1', 'x', 22)];
    const newer = model.withFacts(factsFromRecords([...rows, rows[0]])).model;
    const predictions = await newer.predict({ subject: 'x', object: 'y' });
    expect(predictions.find(({ name }) => name === 'r1')).toMatchObject({
      occurrences: 2,
      support: [rows[1], rows[0], rows[2]],
    });
  });

  test('offers close names, and refuses a key that it does not know', async () => {
    const named = model.withFacts(factsFromRecords([fact('South_Korea', 'r1', 'Perú', 12)])).model;
    const ask = (subject) => named.predict({ subject, object: 'e1' });
    await expect(ask('south corea')).rejects.toThrow('Did you mean "South_Korea"?');
    await expect(ask('Korea')).rejects.toThrow('Did you mean "South_Korea"?');
    await expect(ask('Atlantis')).rejects.toThrow('The known ones include "e0"');
    expect(await ask('Perú'.normalize('NFD'))).toEqual(await ask('Perú'));
    await expect(model.predict({ subjet: 'e1' })).rejects.toThrow('Did you mean "subject"?');
  });

  test('takes what readFacts gives, and opens from the folder of a run', async () => {
    const newer = model.withFacts(await readFacts([fact('e1', 'r1', 'e2', 12)])).model;
    await newer.save(join(folder, 'model.driftgraph'));
    expect((await loadDecrl(folder)).facts.factCount).toBe(facts.factCount + 1);
  });

  test('has an embedding for each entity and relation', async () => {
    const { entities, relations } = await model.embeddings();
    expect([entities.rows, relations.rows, entities.columns]).toEqual([60, 8, 8]);
    expect(Math.hypot(...rowOf(entities, 59))).toBeGreaterThan(0.5);
  });
});

test('memberships find planted blocs, which keep their numbers and take in newcomers', async () => {
  const busy = plantedFacts({ snapshots: 8, factsPerSnapshot: 300, blocs: 3 });
  const { model } = await fitDecrl(busy, { ...SMALL, clusters: 3, epochs: 1 });
  const [planted, found] = [[], []];
  for await (const { entities, memberships } of model.memberships({ entities: busy.entityNames })) {
    for (const [row, entity] of entities.entries()) {
      const shares = rowOf(memberships, row);
      expect(sum(shares)).toBeCloseTo(1, 4);
      planted.push(entity % 3);
      found.push(shares.indexOf(Math.max(...shares)));
    }
  }
  expect(found).toHaveLength(8 * 60);
  // One matching of clusters to blocs has to serve for all of the snapshots.
  expect(scoreClustering(planted, found).acc).toBeGreaterThan(0.8);

  // Newcomers meet one bloc each, and then fall silent for longer than the window.
  const meetings = [0, 1, 2, 3, 4, 5].map((met) => fact(`new${met % 3}`, 'r1', `e${met}`, 8));
  const later = plantedFacts({ snapshots: 12, factsPerSnapshot: 300, blocs: 3 }).slice(9 * 300);
  const newer = model.withFacts(joinFacts(factsFromRecords(meetings), later)).model;
  const entities = ['new0', 'new1', 'new2', 'e0', 'e1', 'e2'];
  for await (const { memberships } of newer.memberships({ entities, snapshots: 1 })) {
    const blocs = entities.map((_, row) =>
      rowOf(memberships, row).findIndex((share) => share > 0.5),
    );
    expect(blocs.slice(0, 3)).toEqual(blocs.slice(3));
    expect(new Set(blocs).size).toBe(3);
  }
});

test('blocs are of entities that meet, not of those that act alike', async () => {
  // In each of two towns, the even citizens arrest the odd ones.
  const rows = Array.from({ length: 6 * 32 }, (_, at) => {
    const [town, police, thief] = [8 * (at % 2), 2 * ((at >> 1) % 4), 2 * ((at >> 3) % 4) + 1];
    return fact(`${town + police}`, 'arrests', `${town + thief}`, at >> 5);
  });
  const { model } = await fitDecrl(factsFromRecords(rows), { ...SMALL, clusters: 2, epochs: 1 });
  const { value } = await model.memberships({ snapshots: 1 }).next();
  const towns = value.entities.map((entity) => Number(model.facts.entityNames[entity]) >> 3);
  const blocs = value.entities.map((_, row) => Math.round(rowOf(value.memberships, row)[0]));
  expect(scoreClustering(towns, blocs).acc).toBeGreaterThan(0.9);
});

// Never write these files again: they stand for the models that users have saved.
test.each([
  ['relation', [0.34065, 0.70762, 0.09989]],
  ['entity', [0.67906, 0.02359, -0.28245]],
])(
  'a %s model of format 1 keeps its facts and DECRL, and refits its forecaster once',
  async (task, vector) => {
    const fixtures = join(import.meta.dirname, 'fixtures');
    const { question, answers } = JSON.parse(readFileSync(join(fixtures, 'answers.json'), 'utf8'))[
      task
    ];
    const path = join(fixtures, `version-1-${task}.driftgraph`);
    const model = await loadDecrl(path);
    const { arrays } = await readModelFile(path, 'decrl');
    for (const column of ['subjects', 'relations', 'objects', 'times']) {
      expect(model.facts[column]).toEqual(arrays[`facts/${column}`]);
    }
    const { entities } = await model.embeddings();
    expect([...entities.data.subarray(0, 3)]).toEqual(
      vector.map((value) => expect.closeTo(value, 4)),
    );

    const notes = [];
    const onNote = (note) => notes.push(note);
    const predictions = await model.predict(question, { onNote });
    expect(predictions.map(({ name }) => name)).toContain(answers[0][0]);
    expect(await restoreDecrl(model.toFile()).predict(question, { onNote })).toEqual(predictions);
    expect(notes).toEqual([expect.stringContaining('format 1')]);
  },
);
