// tfjs-core defines the gradients, but only tfjs-layers registers them.
import '@tensorflow/tfjs-layers';
import { registerArrayBackend } from './arrays/register.ts';
import { registerChainedOps } from './chained-ops.ts';
import { WASM, wasm } from './devices/wasm.ts';
import { registerGradients } from './gradients.ts';

registerArrayBackend(WASM, wasm);
registerGradients();
registerChainedOps();
