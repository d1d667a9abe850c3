import { checkOptions, pickOptions, RUN_OPTIONS } from '@driftgraph/core';
import { expect, test } from 'vitest';

const NAMES = { ...RUN_OPTIONS, clusters: ['k'], batchSize: true, epochs: true };

test.each([
  [{ k: 7 }, 'fit has no option "k". Did you mean "clusters"?'],
  [{ batch_size: 7 }, 'Did you mean "batchSize"?'],
  [{ epohcs: 7 }, 'Did you mean "epochs"?'],
  [{ q: 7 }, 'Its options are: batchSize, clusters, epochs, onProgress, seed, signal, threads.'],
  [{ toString: 7 }, 'fit has no option "toString".'],
  [7, 'fit takes its options as an object, not 7.'],
  [{ seed: 0.5 }, 'seed must be a whole number'],
  [{ signal: new AbortController() }, 'signal must be an AbortSignal, not an AbortController.'],
])('the options %j are refused by name', (options, message) => {
  expect(() => checkOptions('fit', options, NAMES)).toThrow(message);
});

test('known options and unset ones pass', () => {
  expect(() => checkOptions('fit', { epochs: 0, k: undefined }, NAMES)).not.toThrow();
});

test('picking keeps only the options that a call knows', () => {
  expect(pickOptions({ epochs: 1, out: 'runs' }, NAMES)).toEqual({ epochs: 1 });
});
