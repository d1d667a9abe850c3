import { createMatrix, type Matrix, type State } from '@driftgraph/core';
import type { TemporalGraph } from '@driftgraph/temporal-graph';

/** Each column's mean, then each column's deviation, or 1 where it is constant. */
function momentsOf({ rows, columns, data }: Matrix): Float64Array {
  const moments = new Float64Array(2 * columns);
  for (let column = 0; column < columns; column++) {
    let [sum, squares] = [0, 0];
    for (let row = 0; row < rows; row++) sum += data[row * columns + column];
    for (let row = 0; row < rows; row++)
      squares += (data[row * columns + column] - sum / rows) ** 2;
    moments[column] = sum / rows;
    moments[columns + column] = Math.sqrt(squares / rows) || 1;
  }
  return moments;
}

function standardise(
  moments: Float64Array,
  table: Float32Array,
  row: number,
  out: Float32Array,
  at: number,
): void {
  const columns = moments.length / 2;
  for (let i = 0; i < columns; i++) {
    out[at + i] = (table[row * columns + i] - moments[i]) / moments[columns + i];
  }
}

const NO_FEATURES = createMatrix(0, 0);

/** What a neural encoder reads, brought to a size near 1 whatever units it came in. */
export class EncoderInputs {
  readonly start: Matrix;
  /** z⁰'s columns, then the node features. */
  readonly nodeWidth: number;
  /** To be saved with the model, which must keep its scales when the graph grows. */
  readonly scales: State & Record<'units' | 'nodes' | 'events', Float64Array>;
  readonly #nodeFeatures: Matrix;

  constructor(graph: TemporalGraph, start: Matrix) {
    this.start = start;
    this.#nodeFeatures = graph.nodeFeatures ?? NO_FEATURES;
    this.nodeWidth = start.columns + this.#nodeFeatures.columns;
    const squares = start.data.reduce((sum, value) => sum + value * value, 0);
    this.scales = {
      units: Float64Array.of(
        Math.sqrt(squares / start.data.length) || 1,
        graph.span,
        graph.span / Math.max(graph.countTimestamps() - 1, 1),
      ),
      nodes: momentsOf(this.#nodeFeatures),
      events: momentsOf(graph.eventFeatures ?? NO_FEATURES),
    };
  }

  /** The root mean square of z⁰'s values. */
  get startScale(): number {
    return this.scales.units[0];
  }

  /** The span of the training events. */
  get span(): number {
    return this.scales.units[1];
  }

  /** The mean gap from one of the training events' times to the next. */
  get tick(): number {
    return this.scales.units[2];
  }

  /** Writes a node's `nodeWidth` values from `out[at]` on. */
  writeNode(node: number, out: Float32Array, at: number): void {
    const { columns, data } = this.start;
    const factor = 1 / this.startScale;
    for (let i = 0, from = node * columns; i < columns; i++) out[at + i] = data[from + i] * factor;
    standardise(this.scales.nodes, this.#nodeFeatures.data, node, out, at + columns);
  }

  /** A row of `nodeWidth` values for each node, in `rows` if that is given. */
  nodeRows(
    nodes: readonly number[],
    rows: Float32Array = new Float32Array(nodes.length * this.nodeWidth),
  ): Float32Array {
    for (let i = 0; i < nodes.length; i++) this.writeNode(nodes[i], rows, i * this.nodeWidth);
    return rows;
  }

  /** Writes row `event` of a table of event features from `out[at]` on. */
  writeEvent(features: Float32Array, event: number, out: Float32Array, at: number): void {
    standardise(this.scales.events, features, event, out, at);
  }
}
