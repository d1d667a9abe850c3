export { type HtneOptions, htne } from './htne.ts';
