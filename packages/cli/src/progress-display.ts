import type { Progress } from '@driftgraph/core';
import { formatSeconds, harmless } from './format.ts';

const BAR_WIDTH = 24;
const SECONDS_BETWEEN_REDRAWS = 0.1;
const SECONDS_BETWEEN_LOG_LINES = 5;

/**
 * Shows progress on standard error: on a terminal as one line that is redrawn, and in a log as a
 * plain line for each new phase and then every few seconds.
 */
export class ProgressDisplay {
  readonly #redraws = process.stderr.isTTY && process.env.TERM !== 'dumb';
  readonly #start = process.uptime();
  readonly #phases = new Set<string>();
  #lastShown = 0;

  show({ phase, done, total, epoch, loss }: Progress): void {
    const now = process.uptime();
    const interval = this.#redraws ? SECONDS_BETWEEN_REDRAWS : SECONDS_BETWEEN_LOG_LINES;
    if (this.#phases.has(phase) && now - this.#lastShown < interval) return;
    this.#phases.add(phase);
    this.#lastShown = now;

    const share = total > 0 ? Math.min(1, done / total) : 0;
    const parts = [
      `[${formatSeconds(now - this.#start)}] ${harmless(phase)}`,
      this.#redraws && '█'.repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '░'),
      `${Math.floor(100 * share)}%`,
      epoch !== undefined && `epoch ${epoch}`,
      loss !== undefined && `loss ${loss.toPrecision(4)}`,
    ];
    const line = parts.filter(Boolean).join('  ');
    this.clear();
    // A line that wraps could not be redrawn.
    const width = (process.stderr.columns || 80) - 1;
    process.stderr.write(this.#redraws ? line.slice(0, width) : `${line}\n`);
  }

  /** Makes room for other output. */
  clear(): void {
    if (this.#redraws && this.#phases.size > 0) process.stderr.write('\r\x1b[K');
  }
}
