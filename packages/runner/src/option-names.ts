import type { OptionNames } from '@driftgraph/core';
import type { EventOptions } from '@driftgraph/datasets';
import { EVENT_OPTIONS } from '@driftgraph/datasets/internal';
import type { OutputOptions } from './run-folder.ts';

/** What every run that reads events and writes a folder accepts. */
export const FILE_OPTIONS: OptionNames<
  Omit<EventOptions, 'onProgress' | 'signal'> & OutputOptions
> = {
  ...EVENT_OPTIONS,
  out: ['output', 'outDir'],
  force: ['overwrite'],
};
