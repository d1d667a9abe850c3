import { type EventOptions, type LoadedEvents, loadEvents } from '@driftgraph/datasets';
import type { RunContext } from './run-context.ts';

/** Reads a run's events, and passes on the notes. */
export async function readEventFile(
  path: string,
  options: EventOptions,
  { onNote, onProgress, signal }: RunContext,
): Promise<LoadedEvents> {
  const loaded = await loadEvents(path, { ...options, onProgress, signal });
  for (const note of loaded.notes) onNote?.(note);
  return loaded;
}
