import { formatCount } from '@driftgraph/core';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';

const FIRST_MATCHES = 6;

/** The first few results of a search, and a way to all of the rest. */
export function Matches<Item>(props: {
  items: readonly Item[];
  show: (item: Item) => VNode;
}): VNode {
  const { items, show } = props;
  const [length, setLength] = useState(FIRST_MATCHES);
  return (
    <p class="matches" aria-live="polite">
      {items.length === 0 && 'Nothing matches.'}
      {items.slice(0, length).map(show)}
      {items.length > length && (
        <button type="button" key="more" onClick={() => setLength(5 * length)}>
          {formatCount(items.length - length)} more
        </button>
      )}
    </p>
  );
}
