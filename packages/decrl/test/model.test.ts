import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { rowOf } from '@driftgraph/core';
import { plantedFacts } from '@driftgraph/datasets';
import { type DecrlModel, fitDecrl, loadDecrl } from '@driftgraph/decrl';
import { factsFromRecords } from '@driftgraph/temporal-graph';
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

  test('offers close names, and says what its task takes', async () => {
    const named = model.withFacts(factsFromRecords([fact('South_Korea', 'r1', 'Perú', 12)])).model;
    const ask = (subject) => named.predict({ subject, object: 'e1' });
    await expect(ask('south corea')).rejects.toThrow('Did you mean "South_Korea"?');
    await expect(ask('Korea')).rejects.toThrow('Did you mean "South_Korea"?');
    await expect(ask('Atlantis')).rejects.toThrow('The known ones include "e0"');
    expect(await ask('Perú'.normalize('NFD'))).toEqual(await ask('Perú'));
    await expect(model.predict({ subject: 'e1', relation: 'r1' })).rejects.toThrow('entity task');
  });

  test('has an embedding for each entity and relation', async () => {
    const { entities, relations } = await model.embeddings();
    expect([entities.rows, relations.rows, entities.columns]).toEqual([60, 8, 8]);
    expect(Math.hypot(...rowOf(entities, 59))).toBeGreaterThan(0.5);
  });

  test('gives memberships at each snapshot, in clusters that keep their numbers', async () => {
    const likeliest = [];
    for await (const { time, memberships } of model.memberships({ entities: facts.entityNames })) {
      const rows = facts.entityNames.map((_, entity) => rowOf(memberships, entity));
      for (const row of rows) expect(sum(row)).toBeCloseTo(1, 4);
      likeliest[time] = rows.map((row) => row.indexOf(Math.max(...row)));
    }
    expect(likeliest).toHaveLength(12);
    const stays = likeliest.slice(1).flatMap((now, t) => now.map((c, e) => c === likeliest[t][e]));
    // Clusters numbered afresh would keep about a quarter.
    expect(sum(stays) / stays.length).toBeGreaterThan(0.33);
  });
});
