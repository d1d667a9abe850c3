import type { OptionNames } from '@driftgraph/core';
import type { TimedOptions, TimeLayout } from './options.ts';

/** A layout can be passed back as options, so what it says of the times is known too. */
export const TIMED_OPTIONS: OptionNames<TimedOptions & TimeLayout> = {
  encoding: true,
  delimiter: ['sep', 'separator'],
  comments: true,
  decimal: true,
  decimalIds: true,
  skipBadRows: true,
  onProgress: true,
  signal: true,
  columns: ['usecols'],
  keepRows: true,
  header: ['names'],
  first: true,
  dateOrder: true,
  timeFormat: true,
  dates: true,
  utcOffset: true,
};
