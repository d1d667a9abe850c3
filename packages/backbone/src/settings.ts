export interface TrainingSettings {
  epochs: number;
  /** Samples in a step. An undirected event gives two. */
  batchSize: number;
  order: 'time' | 'shuffled';
  /** l: how many earlier neighbours a sample holds. */
  history: number;
  /** Q: how many negatives a sample holds. */
  negatives: number;
  learningRate: number;
}
