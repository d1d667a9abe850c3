export { htne } from './htne.ts';
export type { HtneOptions } from './presets.ts';
