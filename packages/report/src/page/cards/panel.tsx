import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Forecast } from '../../report.ts';
import { NodeLink, Swatch } from '../parts/links.tsx';
import { Matches } from '../parts/matches.tsx';
import { createSearch } from '../search.ts';
import { cardOf, select, useSelection } from '../selection.ts';
import { useWorld } from '../world.ts';
import { CommunityCard } from './community-card.tsx';
import { NodeCard } from './node-card.tsx';

function NodeSearch(): VNode {
  const { nodes, data } = useWorld();
  const [query, setQuery] = useState('');
  const search = useMemo(() => createSearch(nodes, (node) => data.ids[node]), [nodes]);
  const found = useMemo(() => search(query), [query]);
  const openFirst = () => found.length > 0 && select(cardOf({ node: data.ids[found[0]] }));
  return (
    <search class="card">
      <h2>
        <label for="search">Find a node</label>
      </h2>
      <input
        id="search"
        type="search"
        placeholder="Any part of its id"
        autocomplete="off"
        spellcheck={false}
        onInput={(event) => setQuery(event.currentTarget.value)}
        onKeyDown={({ key }) => key === 'Enter' && openFirst()}
      />
      <Matches key={query} items={found} show={(node) => <NodeLink id={data.ids[node]} />} />
    </search>
  );
}

/** The search, and the card of the chosen node or community. */
export function Panel({ forecast }: { forecast?: Forecast }): VNode {
  const world = useWorld();
  const { node: id, community } = useSelection();
  const node = world.data.ids.indexOf(id as string);
  const profile = world.profile(community);
  const subject = node >= 0 ? `node ${node}` : profile && `community ${community}`;
  const heading = useRef<HTMLHeadingElement>(null);
  const opener = useRef<HTMLElement | null>(null);

  // The focus follows the reader into the card, and goes back when that closes.
  const active = document.activeElement as HTMLElement;
  if (active !== document.body && !active.closest('#card')) opener.current = active;
  useLayoutEffect(() => {
    if (!subject) opener.current?.focus({ preventScroll: true });
    // A figure keeps the focus, so that its next mark is one key away.
    else if (!opener.current?.closest('.figure') || document.activeElement === document.body) {
      heading.current?.focus({ preventScroll: true });
    }
  }, [subject]);
  useLayoutEffect(() => {
    const close = ({ key }: KeyboardEvent) =>
      key === 'Escape' && heading.current && select(cardOf());
    addEventListener('keydown', close);
    return () => removeEventListener('keydown', close);
  }, []);

  return (
    <aside>
      <NodeSearch />
      {subject && (
        <section id="card" class="card" key={subject} aria-labelledby="card-title">
          <button type="button" class="close" onClick={() => select(cardOf())}>
            Close
          </button>
          <p class="brand">
            {node < 0 && profile && <Swatch community={profile.id} />}
            {node >= 0 ? 'Node' : `Community ${community}`}
          </p>
          <h2 id="card-title" tabindex={-1} ref={heading}>
            {node >= 0 ? id : profile?.name}
          </h2>
          {node >= 0 ? (
            <NodeCard node={node} forecast={forecast} />
          ) : (
            profile && <CommunityCard profile={profile} />
          )}
        </section>
      )}
    </aside>
  );
}
