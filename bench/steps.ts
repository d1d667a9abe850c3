import { Adam } from '@driftgraph/tensor';

const DONE = new Error('The steps were taken.');

/** Starts a run of a TensorFlow.js model, and stops it once `steps` have followed the `warmUp`. */
export async function secondsPerStep(
  run: () => Promise<unknown>,
  warmUp: number,
  steps: number,
): Promise<number> {
  const { minimise } = Adam.prototype;
  const ends: number[] = [];
  Adam.prototype.minimise = async function (...given) {
    const loss = await minimise.apply(this, given);
    if (ends.push(performance.now()) === warmUp + steps) throw DONE;
    return loss;
  };
  try {
    await run();
  } catch (error) {
    if (error !== DONE) throw error;
  } finally {
    Adam.prototype.minimise = minimise;
  }
  return (ends[warmUp + steps - 1] - ends[warmUp - 1]) / steps / 1000;
}
