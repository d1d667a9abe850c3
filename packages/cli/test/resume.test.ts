import { appendFileSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Random } from '@driftgraph/core';
import { readModelFile } from '@driftgraph/store';
import { expect, test, vi } from 'vitest';
import { driftgraphJson, outcomeOf, printed, refusalOf, startDriftgraph } from './driftgraph.ts';
import { repeatableFiles, sampleFolder } from './samples.ts';

async function savedSteps(out: string): Promise<number> {
  const path = join(out, 'checkpoint.driftgraph');
  if (!existsSync(path)) return 0;
  return (await readModelFile(path, 'tgc-checkpoint')).metadata.meta.log.steps;
}

test('a run killed at random moments and resumed ends with the bytes of an unbroken one', async () => {
  const { folder, events } = await sampleFolder();
  const command = ['cluster', events, '--epochs', 20, '--batch-size', 64, '--dimensions', 16];
  const [unbroken, out] = [join(folder, 'unbroken'), join(folder, 'killed')];
  await driftgraphJson(...command, '--out', unbroken, '--threads', 1);

  const random = new Random(1);
  for (let round = 0; round < 5; round++) {
    const before = await savedSteps(out);
    // With a checkpoint after every step, most kills fall in the middle of a save.
    const flags = [
      '--out',
      out,
      '--resume',
      '--checkpoint-seconds',
      0,
      '--threads',
      1 + (round % 2),
    ];
    const child = startDriftgraph(...command, ...flags);
    const ended = outcomeOf(child);
    // The first kill comes before there is a checkpoint.
    if (round > 0)
      await vi.waitUntil(async () => (await savedSteps(out)) > before, {
        timeout: 60_000,
        interval: 20,
      });
    await setTimeout(random.below(60));
    child.kill('SIGKILL');
    expect((await ended).code).toBe(null);
  }
  const finished = await driftgraphJson(...command, '--out', out, '--resume');
  expect(repeatableFiles(out)).toEqual(repeatableFiles(unbroken));
  expect(readdirSync(out)).toEqual(readdirSync(unbroken));
  expect((await driftgraphJson(...command, '--out', out, '--resume')).sizes).toEqual(
    finished.sizes,
  );
});

test('Ctrl-C saves the run, which then goes on only with the same data and options', async () => {
  const { folder, events } = await sampleFolder();
  const out = join(folder, 'run');
  const command = ['cluster', events, '--clusters', 3, '--epochs', 1_000_000, '--out', out];
  const child = startDriftgraph(...command);
  const ended = outcomeOf(child);
  await printed(child, /training/);
  child.kill('SIGINT');
  expect(await ended).toMatchObject({ code: 1, stderr: expect.stringContaining('--resume') });
  expect(readdirSync(out)).toEqual(['checkpoint.driftgraph']);
  expect(await savedSteps(out)).toBeGreaterThan(0);

  expect(await refusalOf(...command)).toContain('an interrupted run');
  expect(await refusalOf(...command, '--resume', '--seed', 2)).toContain(
    'seed was 0, and is now 2',
  );
  appendFileSync(events, 'n1,n2,7\n');
  expect(await refusalOf(...command, '--resume')).toContain('other data');
});
