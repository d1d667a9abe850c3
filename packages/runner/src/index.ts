export { loadBackbone } from './backbones.ts';
export type { RunContext } from './run-context.ts';
export { claimRunFolder, MODEL_FILE, type OutputOptions, type RunFolder } from './run-folder.ts';
export { type SampleOptions, type SampleSummary, writeSample } from './sample.ts';
export { type Scores, scoreFiles } from './score.ts';
