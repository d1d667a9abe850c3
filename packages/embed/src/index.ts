export { type LandmarkPmiOptions, landmarkPmi } from './landmark-pmi.ts';
export { type SpectralOptions, spectral } from './spectral.ts';
export { type StartOptions, startingEmbedding } from './starting-embedding.ts';
