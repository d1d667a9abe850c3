import { useEffect, useMemo, useState } from 'preact/hooks';

/** What the reader has chosen. It lives in the address, so a link keeps it and Back undoes it. */
export interface Selection {
  /** An id. */
  readonly node?: string;
  readonly community?: number;
  readonly window?: number;
  /** The ends of a ribbon of the flow. */
  readonly from?: number;
  readonly to?: number;
  /** The subject of the forecasts. */
  readonly entity?: string;
}

function readSelection(hash: string): Selection {
  const given = new URLSearchParams(hash.slice(1));
  const text = (name: string) => given.get(name) ?? undefined;
  const number = (name: string) =>
    /^\d+$/.test(text(name) ?? '') ? Number(text(name)) : undefined;
  return {
    node: text('node'),
    community: number('community'),
    window: number('window'),
    from: number('from'),
    to: number('to'),
    entity: text('entity'),
  };
}

/** The `href` that makes these changes to the selection. */
export function linkTo(changes: Selection): string {
  const entries = Object.entries({ ...readSelection(location.hash), ...changes });
  // A bare # would scroll to the top.
  return `#${new URLSearchParams(entries.filter(([, value]) => value !== undefined) as string[][]).toString() || 'all'}`;
}

export function select(changes: Selection): void {
  location.hash = linkTo(changes);
}

/** The card shows one node or one community. */
export const cardOf = (card: Pick<Selection, 'node' | 'community'> = {}): Selection => ({
  node: undefined,
  community: undefined,
  ...card,
});

/** A window as a whole, without any ribbon of it. */
export const windowOf = (window?: number): Selection => ({
  window,
  from: undefined,
  to: undefined,
});

export function useSelection(): Selection {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = () => setHash(location.hash);
    follow();
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return useMemo(() => readSelection(hash), [hash]);
}
