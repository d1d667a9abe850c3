import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '@driftgraph/core';
import { loadEvents } from '@driftgraph/datasets';
import { afterAll, chai, expect } from 'vitest';

chai.config.truncateThreshold = 0;

export const bytes = (text: string) => Buffer.from(text);

/** A graph's events as `[source, target, time]`, and the weight if there is one. */
export const eventsOf = (graph) =>
  Array.from(graph.times, (time, event) => [
    graph.ids[graph.sources[event]],
    graph.ids[graph.targets[event]],
    time,
    ...(graph.weights ? [graph.weights[event]] : []),
  ]);

export const load = (text: string, options = {}) => loadEvents(bytes(text), options);

/** The events of a text, as `a b 1; b c 2`. */
export const read = async (text: string, options = {}) =>
  eventsOf((await load(text, options)).graph)
    .map((event) => event.join(' '))
    .join('; ');

/** The message of the InputError that the reading must end in. */
export async function refusal(reading: Promise<unknown>): Promise<string> {
  const outcome = await reading.catch((error) => error);
  expect(outcome).toBeInstanceOf(InputError);
  return outcome.message;
}

const root = mkdtempSync(join(tmpdir(), 'driftgraph-datasets-'));
afterAll(() => rmSync(root, { recursive: true, force: true }));

/** A new folder with these files, which is removed after the tests. */
export function folderOf(files: Record<string, string | Uint8Array> = {}): string {
  const folder = mkdtempSync(join(root, 'case-'));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}
