// tfjs-core defines the gradients, but only tfjs-layers registers them.
import '@tensorflow/tfjs-layers';
import { registerChainedOps } from './chained-ops.ts';
import { registerGradients } from './gradients.ts';
import { registerWasmDevice } from './wasm/register.ts';

registerWasmDevice();
registerGradients();
registerChainedOps();
