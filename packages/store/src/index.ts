export { type FileContent, writeFileAtomically } from './atomic-file.ts';
export { encodeModelFile, type ModelFile, readModelFile, writeModelFile } from './model-file.ts';
export { decodeNpy, encodeNpy, type NpyArray, readNpy, writeNpy } from './npy.ts';
export { readNpz } from './npz.ts';
