import type { SampleView, TermWork } from '@driftgraph/backbone';
import { definePortable, fastExp, fastLog, type Portable } from '@driftgraph/kernels/internal';
import { SOURCE } from '@driftgraph/temporal-graph';

interface HawkesState {
  readonly margin: number;
  readonly historyLength: number;
  /** δ, for each node. */
  readonly decayRates: Float32Array;
  /** Receives, for each sample, the gradient for its source's δ. */
  readonly decayGradients: Float32Array;
}

/** Equations 1 to 4 of the TGC paper, where μ(a, b) = −‖a − b‖². */
class HawkesLoss implements TermWork {
  private readonly state: HawkesState;
  /** By position in the sample: w, then w × f, then the loss's derivative for w × f. */
  private readonly attention: Float64Array;
  private readonly influence: Float64Array;
  private readonly influenceSlope: Float64Array;

  constructor(state: HawkesState) {
    this.state = state;
    this.attention = new Float64Array(1 + state.historyLength);
    this.influence = new Float64Array(1 + state.historyLength);
    this.influenceSlope = new Float64Array(1 + state.historyLength);
  }

  ofSample(sample: SampleView): number {
    this.weighHistory(sample);
    const loss = this.scoreCandidates(sample);
    this.differentiateHistory(sample);
    return loss;
  }

  /** (3) w is a softmax over μ(i, x), and f = exp(−δ × age). */
  private weighHistory(sample: SampleView): void {
    const { attention, influence, influenceSlope } = this;
    const { batch, index, target } = sample;
    let nearest = Infinity;
    for (let i = 1; i < target; i++) {
      attention[i] = sample.distance(0, i);
      if (attention[i] < nearest) nearest = attention[i];
    }
    let total = 0;
    for (let i = 1; i < target; i++) {
      attention[i] = fastExp(nearest - attention[i]);
      total += attention[i];
    }
    const decayRate = this.state.decayRates[batch.nodes[index * batch.stride + SOURCE]];
    for (let i = 1; i < target; i++) {
      const age = batch.historyAges[index * batch.historyLength + i - 1];
      attention[i] /= total;
      influence[i] = attention[i] * fastExp(-decayRate * age);
      influenceSlope[i] = 0;
    }
  }

  /** (1, 2) λ = μ(x, v) + Σ w f μ(i, v), and (4) −ln σ(λ) for the target, −ln σ(m − λ) for a negative. */
  private scoreCandidates(sample: SampleView): number {
    const { influence, influenceSlope } = this;
    const { target, size } = sample;
    // softplus(e) = max(e, 0) + ln(1 + exp(−|e|)); the product lets one logarithm serve them all.
    let excesses = 0;
    let product = 1;
    for (let candidate = target; candidate < size; candidate++) {
      let remoteness = sample.distance(0, candidate);
      for (let i = 1; i < target; i++) remoteness += influence[i] * sample.distance(i, candidate);
      const error = candidate === target ? remoteness : -remoteness - this.state.margin;
      const tail = fastExp(-Math.abs(error));
      if (error > 0) excesses += error;
      product *= 1 + tail;

      const sigmoid = (error > 0 ? 1 : tail) / (1 + tail);
      const slope = candidate === target ? sigmoid : -sigmoid;
      sample.addDistanceSlope(0, candidate, slope);
      for (let i = 1; i < target; i++) {
        sample.addDistanceSlope(i, candidate, slope * influence[i]);
        influenceSlope[i] += slope * sample.distance(i, candidate);
      }
    }
    return excesses + fastLog(product);
  }

  /** Back through the softmax and the decay. */
  private differentiateHistory(sample: SampleView): void {
    const { attention, influence, influenceSlope } = this;
    const { batch, index, target } = sample;
    let expected = 0;
    let decayGradient = 0;
    for (let i = 1; i < target; i++) {
      const share = influence[i] * influenceSlope[i];
      expected += share;
      decayGradient -= share * batch.historyAges[index * batch.historyLength + i - 1];
    }
    for (let i = 1; i < target; i++) {
      sample.addDistanceSlope(0, i, attention[i] * expected - influence[i] * influenceSlope[i]);
    }
    this.state.decayGradients[index] = batch.weights[index] * decayGradient;
  }
}

export const hawkesLoss: (state: HawkesState) => Portable<TermWork> = definePortable(
  import.meta.url,
  'hawkes',
  (state: HawkesState) => new HawkesLoss(state),
);
