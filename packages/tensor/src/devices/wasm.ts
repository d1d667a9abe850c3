import { ArrayBackend } from '../arrays/backend.ts';

/** The name under which TensorFlow.js knows this backend. */
export const WASM = 'driftgraph';

export const wasm: ArrayBackend = new ArrayBackend();
