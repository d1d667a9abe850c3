export { type LandmarkPmiOptions, landmarkPmi } from './landmark-pmi.ts';
export { type Node2vecOptions, node2vec } from './node2vec.ts';
export { type SpectralOptions, spectral } from './spectral.ts';
export { type StartOptions, startingEmbedding } from './starting-embedding.ts';
