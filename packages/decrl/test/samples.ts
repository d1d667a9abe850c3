export const SMALL = { dimensions: 8, clusters: 4, window: 2, layers: 1, kernels: 2, threads: 1 };

export const MODELS = ['default', 'paper'].flatMap((preset) =>
  ['relation', 'entity'].map((task) => ({ preset, task })),
);

export const fact = (subject, relation, object, time) => ({ subject, relation, object, time });
