import { formatCount } from '@driftgraph/core';

/** 12,345 or 0.1235 */
export function formatNumber(value: number): string {
  if (!Number.isFinite(value)) return '–';
  const isRounded = Number.isInteger(value) || Math.abs(value) >= 1000;
  return isRounded ? formatCount(value) : String(+value.toPrecision(4));
}

/** A percentage that is 0% or 100% only if it is exactly that. */
export function formatShare(share: number): string {
  if (!Number.isFinite(share)) return '–';
  if (share > 0 && share < 0.005) return '<1%';
  return share >= 0.995 && share < 1 ? '>99%' : `${Math.round(100 * share)}%`;
}

/** `a`, `a and b`, `a, b and c`. */
export const inWords = (items: readonly (string | number)[]): string =>
  [items.slice(0, -1).join(', '), ...items.slice(-1)].filter((part) => part !== '').join(' and ');

/** Cuts out the middle, as long ids tend to differ at one end only. */
export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  const half = Math.max(1, Math.floor((length - 1) / 2));
  // Half of a surrogate pair is no character.
  return `${text.slice(0, half)}…${text.slice(-half)}`.replace(/\p{Surrogate}/gu, '');
}

/** XML cannot hold most control characters in any form, so each becomes its picture, such as ␀. */
export const forXml = (text: string): string =>
  text.replace(/[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, (character) =>
    character < ' ' ? String.fromCharCode(0x2400 + character.charCodeAt(0)) : '\ufffd',
  );
