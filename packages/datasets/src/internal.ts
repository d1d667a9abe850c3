export { formatTable } from './format-table.ts';
export { isUnixRange } from './values/time-units.ts';
