import * as tf from '@tensorflow/tfjs-core';
import { beginnings } from '../shapes.ts';
import { stopGradient } from '../tape.ts';
import { copy, filled, place, rowList, scatter, slice, viewOf } from './arrays.ts';
import { backend } from './backend.ts';
import type { Inputs, Kernel } from './kernel.ts';

const { sizeFromShape, parseAxisParam } = tf.util;

function concat(inputs: Inputs, attributes: tf.ConcatAttrs): tf.Tensor | undefined {
  const pieces = Object.values(inputs);
  const [{ shape, dtype, rank }] = pieces;
  if (pieces.some((piece) => piece.dtype !== dtype)) return undefined;
  const [axis] = parseAxisParam(attributes.axis, shape);
  const shapes = pieces.map((piece) => piece.shape);
  tf.backend_util.assertParamsConsistent(shapes, axis);
  const out = backend().blank(tf.backend_util.computeOutShape(shapes, axis), dtype);
  const lengths = shapes.map((piece) => piece[axis]);
  for (const [i, begin] of beginnings(lengths, axis, rank).entries()) place(out, begin, pieces[i]);
  return out;
}

function split({ x }: Inputs, attributes: tf.SplitVAttrs): tf.Tensor[] {
  const [axis] = parseAxisParam(attributes.axis, x.shape);
  const lengths = tf.backend_util.prepareSplitSize(x, attributes.numOrSizeSplits, axis);
  const begins = beginnings(lengths, axis, x.rank);
  return begins.map((begin, i) => slice(x, begin, x.shape.with(axis, lengths[i])));
}

function transpose({ x }: Inputs, { perm }: tf.TransposeAttrs): tf.Tensor {
  const permute = (items: readonly number[]) => perm.map((axis) => items[axis]);
  const out = backend().blank(permute(x.shape), x.dtype);
  const view = viewOf(x);
  copy(out.shape, viewOf(out), { ...view, steps: permute(view.steps) });
  return out;
}

/** Each axis becomes two, the copies and the values within one, and then it is a broadcast. */
function tile({ x }: Inputs, { reps }: tf.TileAttrs): tf.Tensor {
  const copies = x.shape.flatMap((length, axis) => [reps[axis], length]);
  const once = x.shape.flatMap((length) => [1, length]);
  const shape = x.shape.map((length, axis) => reps[axis] * length);
  const out = backend().blank(shape, x.dtype);
  copy(copies, viewOf(out, copies.length, copies), viewOf(x, copies.length, once));
  return out;
}

function pad({ x }: Inputs, { paddings, constantValue }: tf.PadV2Attrs): tf.Tensor | undefined {
  if (x.dtype !== 'float32') return undefined;
  const shape = paddings.map(([before, after], axis) => before + x.shape[axis] + after);
  const begin = paddings.map(([before]) => before);
  return place(filled(shape, constantValue), begin, x);
}

function gather({ x, indices }: Inputs, attributes: tf.GatherV2Attrs): tf.Tensor | undefined {
  if (attributes.batchDims) return undefined;
  const [axis] = parseAxisParam(attributes.axis, x.shape);
  const [outer, inner] = [x.shape.slice(0, axis), x.shape.slice(axis + 1)];
  const [blocks, length] = [sizeFromShape(outer), x.shape[axis]];
  const picks = rowList(indices, length);
  const inEachBlock = (_: number, at: number) =>
    Math.floor(at / picks.length) * length + picks[at % picks.length];
  const from =
    blocks === 1
      ? indices
      : tf.tensor1d(new Int32Array(blocks * picks.length).map(inEachBlock), 'int32');
  const table = tf.reshape(x, [blocks * length, sizeFromShape(inner)]);
  const gathered = scatter(table, { from }, [from.size, sizeFromShape(inner)]);
  return tf.reshape(gathered, [...outer, ...indices.shape, ...inner]);
}

function segmentSum(
  { x, segmentIds }: Inputs,
  { numSegments }: tf.UnsortedSegmentSumAttrs,
): tf.Tensor | undefined {
  if (x.dtype !== 'float32' || segmentIds.rank !== 1) return undefined;
  tf.util.assertShapesMatch(segmentIds.shape, x.shape.slice(0, 1), 'Each row needs a segment.');
  const out = backend().blank(x.shape.with(0, numSegments));
  backend().scatter(backend().floats(out), backend().floats(x), {
    to: rowList(segmentIds, numSegments, -Infinity),
    from: null,
    count: segmentIds.size,
    width: sizeFromShape(x.shape.slice(1)),
    add: false,
  });
  return out;
}

/** For float32, int32 and boolean inputs. */
export const layoutKernels: Record<string, Kernel> = {
  Concat: concat,
  GatherV2: gather,
  PadV2: pad,
  SplitV: split,
  Tile: tile,
  Transpose: transpose,
  UnsortedSegmentSum: segmentSum,
  Slice: ({ x }, attributes: tf.SliceAttrs) => {
    const [begin, size] = tf.slice_util.parseSliceParams(x, attributes.begin, attributes.size);
    tf.slice_util.assertParamsValid(x, begin, size);
    return tf.util.arraysEqual(size, x.shape) ? stopGradient(x) : slice(x, begin, size);
  },
  Pack: (inputs, { axis }: tf.PackAttrs) =>
    tf.concat(
      Object.values(inputs).map((x) => tf.expandDims(x, axis)),
      axis,
    ),
  Unpack: ({ value }, attributes: tf.UnpackAttrs) => {
    const [axis] = parseAxisParam(attributes.axis, value.shape);
    const pieces = split({ x: value }, { axis, numOrSizeSplits: value.shape[axis] });
    return pieces.map((piece) => tf.reshape(piece, value.shape.toSpliced(axis, 1)));
  },
  ZerosLike: ({ x }) => filled(x.shape, 0, x.dtype),
  Fill: (_, { shape, value, dtype }: tf.FillAttrs) =>
    dtype === 'float32' ? filled(shape, Number(value)) : undefined,
};
