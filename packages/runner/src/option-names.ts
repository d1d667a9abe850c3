import type { OptionNames } from '@driftgraph/core';
import type { EventOptions } from '@driftgraph/datasets';
import type { OutputOptions } from './run-folder.ts';

/** What every run that reads events and writes a folder accepts. */
export const FILE_OPTIONS: OptionNames<Omit<EventOptions, 'signal'> & OutputOptions> = {
  out: ['output', 'outDir'],
  force: ['overwrite'],
  encoding: true,
  delimiter: ['sep', 'separator'],
  comments: true,
  decimal: true,
  decimalIds: true,
  skipBadRows: true,
  columns: true,
  keepRows: true,
  header: true,
  first: true,
  dateOrder: true,
  timeFormat: true,
  eventFeatures: true,
  lists: true,
  twoSided: true,
  directed: true,
};
