export type { TrendOptions } from './presets.ts';
export { trend } from './trend.ts';
