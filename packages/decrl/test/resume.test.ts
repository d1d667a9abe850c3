import { plantedFacts } from '@driftgraph/datasets';
import { fitDecrl } from '@driftgraph/decrl';
import { expect, test } from 'vitest';

const facts = plantedFacts({ snapshots: 12, factsPerSnapshot: 20 });
const outcome = ({ model, valid, ranks, bestEpoch, epochs }) => ({
  file: model.toFile(),
  scores: { valid, ranks, bestEpoch },
  curve: epochs.map(({ loss, validMrr }) => [loss, validMrr]),
});

test.each([{ task: 'relation' }, { task: 'entity' }, { preset: 'paper' }])(
  'a run of %o ends the same from a checkpoint before DECRL, in an epoch, before validation or after training',
  async (kind) => {
    const options = { ...kind, epochs: 2, dimensions: 4, kernels: 2, window: 2, threads: 1 };
    const saved = [];
    const onCheckpoint = (checkpoint) => void saved.push(checkpoint);
    const unbroken = await fitDecrl(facts, { ...options, onCheckpoint, checkpointSeconds: 0 });
    for (const resume of [saved[0], saved.at(-5), saved.at(-2), saved.at(-1)]) {
      expect(outcome(await fitDecrl(facts, { ...options, resume }))).toEqual(outcome(unbroken));
    }
  },
);
