import '@tensorflow/tfjs-core/dist/register_all_gradients.js';
import '@tensorflow/tfjs-core/dist/public/chained_ops/register_all_chained_ops.js';
import * as tf from '@tensorflow/tfjs-core';
import { FieldMap } from './arrays/field-map.ts';
import { registerArrayBackend } from './arrays/register.ts';
import { WASM, wasm } from './devices/wasm.ts';
import { registerGradients } from './gradients.ts';

Object.assign(tf.engine().state, { tensorInfo: new FieldMap() });
registerArrayBackend(WASM, wasm);
registerGradients();
