export { LANDMARKS, landmarkPmiMemory } from './landmark-pmi.ts';
