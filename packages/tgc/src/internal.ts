export { resolveTgcSettings, TGC_OPTIONS } from './options.ts';
export { UPDATE_OPTIONS } from './update.ts';
