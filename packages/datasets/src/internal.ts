export { EVENT_OPTIONS } from './events/read-events.ts';
export { formatTable } from './format-table.ts';
export { isUnixRange } from './values/time-units.ts';
