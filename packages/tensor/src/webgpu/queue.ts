import { type Block, Memory } from './memory.ts';
import {
  ARRAYS,
  bitsOf,
  CALL_WORDS,
  CONSTANT,
  HEADER_WORDS,
  IN_OUTPUT_SLAB,
  IN_OWN_SLAB,
} from './shader.ts';

/** The words of a block from `offset` on. */
export interface Place {
  readonly data: Block;
  readonly offset: number;
}

export const whole = (data: Block): Place => ({ data, offset: 0 });

/** The GPU works on one batch while the next is written. */
const CALLS_IN_BATCH = 128;
const MOST_GROUPS_ACROSS = 65_535;
const MILLISECONDS_BETWEEN_POLLS = 0.02;
const neverChanges = new Int32Array(new SharedArrayBuffer(4));

/** Collects dispatches into batches, and moves values to and from the GPU in their order. */
export class Queue {
  readonly memory: Memory;
  readonly #device: GPUDevice;
  readonly #queue: GPUQueue;
  readonly #poll: () => void;
  readonly #layout: GPUBindGroupLayout;
  readonly #pipelines = new Map<string, GPUComputePipeline>();
  readonly #bindGroups = new Map<string, GPUBindGroup>();
  readonly #calls = new Uint32Array(CALLS_IN_BATCH * CALL_WORDS);
  readonly #callBuffer: GPUBuffer;
  /** Bound where an operand needs no slab of its own. */
  readonly #nothing: GPUBuffer;
  #staging?: GPUBuffer;
  #open?: { commands: GPUCommandEncoder; pass: GPUComputePassEncoder; code?: string };
  #callCount = 0;
  #batch = 0;
  #failure?: Error;

  /** `poll` lets the device hear from the GPU, without a turn of the event loop. */
  constructor(device: GPUDevice, poll: () => void) {
    this.memory = new Memory(device);
    this.#device = device;
    this.#queue = device.queue;
    this.#poll = poll;
    const { UNIFORM, COPY_DST, STORAGE } = GPUBufferUsage;
    const size = this.#calls.byteLength;
    this.#callBuffer = device.createBuffer({ size, usage: UNIFORM | COPY_DST });
    this.#nothing = device.createBuffer({ size: 4, usage: STORAGE });
    const buffers: GPUBufferBindingLayout[] = [
      { type: 'uniform', hasDynamicOffset: true },
      { type: 'storage' },
      ...Array(ARRAYS - 1).fill({ type: 'read-only-storage' }),
    ];
    const visibility = GPUShaderStage.COMPUTE;
    this.#layout = device.createBindGroupLayout({
      entries: buffers.map((buffer, binding) => ({ binding, visibility, buffer })),
    });
    // WebGPU skips the work that it rejects, so later values would be wrong without a word.
    device.onuncapturederror = ({ error }) => {
      this.#failure ??= new Error(`WebGPU failed, so use another device: ${error.message}`);
    };
  }

  /** Runs `groups` workgroups of a shader, with `fields` for the fields of its call. */
  dispatch(
    code: string,
    groups: number,
    out: Place,
    operands: readonly (Place | number)[],
    fields: readonly number[],
  ): void {
    if (groups === 0) return;
    const [calls, start] = [this.#calls, this.#callCount++ * CALL_WORDS];
    const bound = [out.data.slab];
    out.data.batch = this.#batch;
    calls[start] = out.data.offset + out.offset;
    calls[start + ARRAYS] = groups;
    for (let i = 1; i < ARRAYS; i++) {
      const operand = operands[i - 1] ?? 0;
      if (typeof operand === 'number') {
        calls[start + i] = bitsOf(operand);
        calls[start + ARRAYS + i] = CONSTANT;
        continue;
      }
      const { data, offset } = operand;
      data.batch = this.#batch;
      if (data.slab !== bound[0]) bound[i] = data.slab;
      calls[start + i] = data.offset + offset;
      calls[start + ARRAYS + i] = bound[i] ? IN_OWN_SLAB : IN_OUTPUT_SLAB;
    }
    calls.set(fields, start + HEADER_WORDS);

    const open = this.#begin();
    if (open.code !== code) open.pass.setPipeline(this.#pipelineOf(code));
    open.code = code;
    open.pass.setBindGroup(0, this.#bindGroupOf(bound), [4 * start]);
    const down = Math.ceil(groups / MOST_GROUPS_ACROSS);
    open.pass.dispatchWorkgroups(Math.ceil(groups / down), down);
    if (this.#callCount === CALLS_IN_BATCH) this.#submit();
  }

  /** The write comes before the whole of the open batch, so it goes to a block that is idle there. */
  upload(values: Float32Array | Int32Array): Block {
    const block = this.memory.allocate(values.length, this.#batch);
    const { slab, offset } = block;
    if (values.length > 0) this.#queue.writeBuffer(slab.buffer, 4 * offset, values as BufferSource);
    return block;
  }

  /** Blocks until all work so far is done, since DECRL clusters in the middle of a step. */
  download({ slab, offset, length }: Block, words: number): ArrayBuffer {
    if (words === 0) return new ArrayBuffer(0);
    if (!this.#staging || this.#staging.size < 4 * words) {
      this.#staging?.destroy();
      const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
      this.#staging = this.#device.createBuffer({ size: 4 * length, usage });
    }
    const staging = this.#staging;
    this.#submit((commands) =>
      commands.copyBufferToBuffer(slab.buffer, 4 * offset, staging, 0, 4 * words),
    );
    // A failure leaves the buffer unmapped, and reading it then throws.
    staging.mapAsync(GPUMapMode.READ, 0, 4 * words).catch(() => {});
    for (this.#poll(); staging.mapState === 'pending'; this.#poll()) {
      Atomics.wait(neverChanges, 0, 0, MILLISECONDS_BETWEEN_POLLS);
    }
    if (this.#failure) throw this.#failure;
    const bytes = staging.getMappedRange(0, 4 * words).slice(0);
    staging.unmap();
    return bytes;
  }

  #begin() {
    if (!this.#open) {
      const commands = this.#device.createCommandEncoder();
      this.#open = { commands, pass: commands.beginComputePass() };
    }
    return this.#open;
  }

  #submit(addLast?: (commands: GPUCommandEncoder) => void): void {
    const { commands, pass } = this.#begin();
    pass.end();
    addLast?.(commands);
    this.#queue.writeBuffer(this.#callBuffer, 0, this.#calls, 0, this.#callCount * CALL_WORDS);
    this.#queue.submit([commands.finish()]);
    this.#open = undefined;
    this.#callCount = 0;
    this.#batch++;
  }

  #pipelineOf(code: string): GPUComputePipeline {
    const device = this.#device;
    const pipeline =
      this.#pipelines.get(code) ??
      device.createComputePipeline({
        layout: device.createPipelineLayout({ bindGroupLayouts: [this.#layout] }),
        compute: { module: device.createShaderModule({ code }), entryPoint: 'main' },
      });
    this.#pipelines.set(code, pipeline);
    return pipeline;
  }

  #bindGroupOf(slabs: Block['slab'][]): GPUBindGroup {
    const key = `${slabs[0].id} ${slabs[1]?.id} ${slabs[2]?.id} ${slabs[3]?.id}`;
    const known = this.#bindGroups.get(key);
    if (known) return known;
    const resources = [
      { buffer: this.#callBuffer, size: 4 * CALL_WORDS },
      ...Array.from({ length: ARRAYS }, (_, i) => ({ buffer: slabs[i]?.buffer ?? this.#nothing })),
    ];
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    const group = this.#device.createBindGroup({ layout: this.#layout, entries });
    this.#bindGroups.set(key, group);
    return group;
  }
}
