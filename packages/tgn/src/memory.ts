import { arrayState, type EncoderInputs, type EventLog } from '@driftgraph/backbone';
import { DistinctNodes } from '@driftgraph/backbone/internal';
import { createMatrix, type Matrix, nestState, rowOf, type State } from '@driftgraph/core';
import { KNOTS, writeGap } from './time-code.ts';

/** The new memories of some nodes, from their `messages` and `previous` memories. */
export type Update = (nodes: number[]) => Promise<Float32Array>;

const [FIRST, LAST] = [0, 1];
const NO_GROUP = [Infinity, -Infinity];

/**
 * Each node's memory after a prefix of the events. It follows the event log and not the batches,
 * so it takes in each event once, and can be held back from a time until that time is past.
 */
export class Memory {
  /** s, after the node's latest message. */
  readonly current: Matrix;
  /** h⁰ = s + v, kept ready as it is read far more often than it changes. */
  readonly states: Matrix;
  /** s before that message, and the message: a step repeats the update, for its gradient. */
  readonly previous: Matrix;
  readonly messages: Matrix;
  /** The time of each node's latest message, or −∞. */
  readonly #times: Float64Array;
  readonly #log: EventLog;
  readonly #inputs: EncoderInputs;
  readonly #directed: boolean;
  /** The first and last times of the latest group of events taken in. */
  readonly #latestGroup = Float64Array.from(NO_GROUP);
  readonly #state: ReturnType<typeof arrayState>;
  readonly #reached: DistinctNodes;
  #taken = 0;

  constructor(log: EventLog, inputs: EncoderInputs, directed: boolean) {
    const { rows, columns } = inputs.start;
    this.#log = log;
    this.#inputs = inputs;
    this.#directed = directed;
    this.#reached = new DistinctNodes(rows);
    this.current = createMatrix(rows, columns);
    this.states = createMatrix(rows, inputs.nodeWidth);
    this.previous = createMatrix(rows, columns);
    this.messages = createMatrix(rows, inputs.nodeWidth + log.featureCount + 1 + KNOTS);
    this.#times = new Float64Array(rows).fill(-Infinity);
    const [current, previous, messages] = [this.current, this.previous, this.messages];
    this.#state = arrayState(
      nestState('memory', {
        current: current.data,
        previous: previous.data,
        messages: messages.data,
        times: this.#times,
        latestGroup: this.#latestGroup,
      }),
    );
    this.#refreshStates(this.#times.keys());
  }

  /** True if the node's latest message came with the latest group of events. */
  isFresh(node: number): boolean {
    return this.#times[node] >= this.#latestGroup[FIRST];
  }

  /**
   * An encounter, which a message and an attention key both hold, is the partner's h⁰ and then these
   * details: the event's features, its direction as `node` saw it, and a gap. Writes into zeros.
   */
  writeDetails(node: number, event: number, gap: number, out: Float32Array, at: number): void {
    const log = this.#log;
    const direction = at + log.featureCount;
    this.#inputs.writeEvent(log.features, event, out, at);
    if (this.#directed) out[direction] = log.sources[event] === node ? 1 : -1;
    writeGap(gap / this.#inputs.tick, out, direction + 1);
  }

  /** Takes in exactly the events before `time`, about `groupSize` at once. It starts over if past them. */
  async moveTo(time: number, groupSize: number, update: Update): Promise<void> {
    await this.#update(await this.deliverUntil(time, groupSize, update), update);
  }

  /** As `moveTo`, but the last group's nodes are returned, for the caller to update and `store`. */
  async deliverUntil(time: number, groupSize: number, update: Update): Promise<number[]> {
    if (time <= this.#latestGroup[LAST]) {
      this.#forget();
      this.#refreshStates(this.#times.keys());
    }
    const { times, count } = this.#log;
    let end = this.#taken;
    while (end < count && times[end] < time) end++;
    let waiting: number[] = [];
    while (this.#taken < end) {
      await this.#update(waiting, update);
      const last = end - this.#taken < 1.5 * groupSize ? end : this.#taken + groupSize;
      waiting = this.#deliver(this.#taken, last);
      this.#latestGroup.set([times[this.#taken], times[last - 1]]);
      this.#taken = last;
    }
    return waiting;
  }

  /** Takes the first rows of `memories` as those of `nodes`. */
  store(nodes: number[], memories: Float32Array): void {
    const { columns, data } = this.current;
    nodes.forEach((node, i) => {
      data.set(memories.subarray(i * columns, (i + 1) * columns), node * columns);
    });
    this.#refreshStates(nodes);
  }

  save(): State {
    return this.#state.save();
  }

  /** Call it after the log's own `restore`. */
  restore(state: State): void {
    this.#forget();
    this.#state.restore(state);
    this.#refreshStates(this.#times.keys());
    const { times, count } = this.#log;
    while (this.#taken < count && times[this.#taken] <= this.#latestGroup[LAST]) this.#taken++;
  }

  /** Leaves each end of these events its latest message. Returns those nodes. */
  #deliver(first: number, end: number): number[] {
    const { sources, targets, times } = this.#log;
    const { states, messages, previous, current } = this;
    const reached = this.#reached.startOver();
    const latest: number[] = [];
    for (let event = first; event < end; event++) {
      latest[reached.rowOf(sources[event])] = event;
      latest[reached.rowOf(targets[event])] = event;
    }
    reached.nodes.forEach((node, row) => {
      const event = latest[row];
      const start = node * messages.columns;
      messages.data.set(rowOf(states, this.#log.partnerOf(node, event)), start);
      messages.data.fill(0, start + states.columns, start + messages.columns);
      this.writeDetails(
        node,
        event,
        times[event] - this.#times[node],
        messages.data,
        start + states.columns,
      );
      previous.data.set(rowOf(current, node), node * previous.columns);
      this.#times[node] = times[event];
    });
    return reached.nodes;
  }

  async #update(nodes: number[], update: Update): Promise<void> {
    if (nodes.length > 0) this.store(nodes, await update(nodes));
  }

  #refreshStates(nodes: Iterable<number>): void {
    const { data: states, columns: stateWidth } = this.states;
    const { data: memories, columns: width } = this.current;
    for (const node of nodes) {
      const first = node * stateWidth;
      this.#inputs.writeNode(node, states, first);
      for (let i = 0; i < width; i++) states[first + i] += memories[node * width + i];
    }
  }

  #forget(): void {
    for (const table of [this.current, this.previous, this.messages]) table.data.fill(0);
    this.#times.fill(-Infinity);
    this.#latestGroup.set(NO_GROUP);
    this.#taken = 0;
  }
}
