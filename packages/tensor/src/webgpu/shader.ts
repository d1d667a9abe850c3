/** The output, and then the operands a, b and c. */
export const ARRAYS = 4;
/** Threads in a workgroup. */
export const GROUP = 256;
/** What one dispatch is told, in words: the arrays' places and kinds, and then a shader's own. */
export const CALL_WORDS = 128;
export const HEADER_WORDS: number = 2 * ARRAYS;

/** Where an operand is. A buffer cannot be bound for writing and reading at once. */
export const IN_OWN_SLAB = 0;
export const IN_OUTPUT_SLAB = 1;
export const CONSTANT = 2;

const operand = (name: string, binding: number, lane: string) => /* wgsl */ `
@group(0) @binding(${binding}) var<storage, read> ${name}Slab: array<u32>;
fn ${name}Word(at: u32) -> u32 {
  if (call.kinds.${lane} == ${CONSTANT}) { return call.places.${lane}; }
  if (call.kinds.${lane} == ${IN_OUTPUT_SLAB}) { return outSlab[call.places.${lane} + at]; }
  return ${name}Slab[call.places.${lane} + at];
}
fn ${name}At(at: u32) -> f32 { return bitcast<f32>(${name}Word(at)); }`;

/**
 * A whole shader. `fields` are those of `call`, and `code` defines `run(group, thread)`. No size is
 * written into it, so it is compiled once.
 */
export const shader = (fields: string, code: string): string => /* wgsl */ `
struct Call { places: vec4u, kinds: vec4u, ${fields} }
@group(0) @binding(0) var<uniform> call: Call;
@group(0) @binding(1) var<storage, read_write> outSlab: array<u32>;
${operand('a', 2, 'y')}${operand('b', 3, 'z')}${operand('c', 4, 'w')}
fn outAt(at: u32) -> f32 { return bitcast<f32>(outSlab[call.places.x + at]); }
fn put(at: u32, value: f32) { outSlab[call.places.x + at] = bitcast<u32>(value); }
${code}
@compute @workgroup_size(${GROUP})
fn main(
  @builtin(workgroup_id) id: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  // The output has no kind, so the number of groups stands there.
  let group = id.y * grid.x + id.x;
  if (group < call.kinds.x) { run(group, thread); }
}`;

export const powerOfTwo = (least: number): number => 2 ** Math.ceil(Math.log2(Math.max(least, 1)));

const float = new Float32Array(1);
const word = new Uint32Array(float.buffer);

/** A float32 as a word of a call. */
export function bitsOf(value: number): number {
  float[0] = value;
  return word[0];
}
