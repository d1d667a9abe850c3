// Intl is left alone here: loading it takes longer than writing a small report.

/** 12,345 or 0.1235 */
export function formatNumber(value: number): string {
  if (!Number.isFinite(value)) return '–';
  if (!Number.isInteger(value) && Math.abs(value) < 1000) return String(+value.toPrecision(4));
  return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ',');
}

export const formatShare = (share: number): string =>
  Number.isFinite(share) ? `${Math.round(100 * share)}%` : '–';

export const countOf = (count: number, noun: string): string =>
  `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;

export const DAY = 86_400;

/** A time in UTC, as exactly as times that are `step` apart need. */
export function formatTime(time: number, dates: boolean, step: number): string {
  if (!dates) {
    const decimals = Math.max(0, Math.min(20, 1 - Math.floor(Math.log10(step || 1))));
    return String(+time.toFixed(decimals));
  }
  const length = step >= DAY ? 10 : step >= 60 ? 16 : 19;
  return new Date(time * 1000).toISOString().slice(0, length).replace('T', ' ');
}
