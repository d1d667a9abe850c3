import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['**/test/**/*.test.ts'],
    // By default two cores would run one file at a time.
    maxWorkers: Math.min(availableParallelism(), 4),
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Tests run the built packages as Node loads them, which is how worker threads see them too.
    server: { deps: { external: [/\/packages\/[^/]+\/dist\//] } },
  },
});
