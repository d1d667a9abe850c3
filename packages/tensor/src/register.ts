import '@tensorflow/tfjs-core/dist/register_all_gradients.js';
import '@tensorflow/tfjs-core/dist/public/chained_ops/register_all_chained_ops.js';
import { registerArrayBackend } from './arrays/register.ts';
import { WASM, wasm } from './devices/wasm.ts';
import { registerGradients } from './gradients.ts';

registerArrayBackend(WASM, wasm);
registerGradients();
