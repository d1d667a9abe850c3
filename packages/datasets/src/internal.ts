export { isUnixRange } from './values/time-units.ts';
