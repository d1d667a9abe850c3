// tfjs-core defines the gradients, but only tfjs-layers registers them.
import '@tensorflow/tfjs-layers';
import { registerWasmDevice } from './wasm/register.ts';

registerWasmDevice();
