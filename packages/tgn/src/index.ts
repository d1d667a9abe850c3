export type { TgnOptions } from './network.ts';
export { tgn } from './tgn.ts';
