import { tf } from '@driftgraph/tensor';
import { trend } from '@driftgraph/trend';
import { testNeuralBackbone } from '../../backbone/test/neural-suite.ts';

testNeuralBackbone(
  trend({ width: 8, neighbours: 3, dynamicsWeight: 1, adaptationWeight: 0.3 }),
  tf,
);
