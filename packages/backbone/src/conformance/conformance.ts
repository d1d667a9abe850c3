import type { Encoder } from '../backbone.ts';
import { type BackboneInput, checkBackbone } from '../check-backbone.ts';
import { learningChecks } from './learning-checks.ts';
import { stateChecks } from './state-checks.ts';
import { startTrial } from './trial.ts';

export interface ConformanceTest {
  readonly title: string;
  /** Rejects if the backbone breaks the contract. */
  readonly run: () => Promise<void>;
}

/**
 * The tests that every backbone should pass, for any test runner.
 *
 * @example for (const { title, run } of conformanceTests(myBackbone)) test(title, run);
 */
export function conformanceTests(given: BackboneInput): ConformanceTest[] {
  const backbone = checkBackbone('conformanceTests', given);
  return Object.entries({ ...learningChecks, ...stateChecks }).map(([title, check]) => ({
    title: `${backbone.name}: ${title}`,
    async run() {
      const encoders: Encoder[] = [];
      try {
        await check(async (graph, threads) => {
          const trial = await startTrial(backbone, graph, threads);
          encoders.push(trial.encoder);
          return trial;
        });
      } finally {
        for (const encoder of encoders) encoder.dispose?.();
      }
    },
  }));
}
