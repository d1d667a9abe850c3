import type { Nodes } from './nodes.ts';

/** Returns a search that ignores case and accents. The closest ids come first, then the most active. */
export function createSearch({ ids, eventCounts }: Nodes): (query: string) => number[] {
  const fold = (text: string) => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase().trim();
  let folded: string[] | undefined;
  return (query) => {
    folded ??= ids.map(fold);
    const wanted = fold(query);
    const [exact, equal, starting, holding]: number[][] = [[], [], [], []];
    folded.forEach((id, node) => {
      if (ids[node] === query) exact.push(node);
      else if (wanted === '') return;
      else if (id === wanted) equal.push(node);
      else if (id.includes(wanted)) (id.startsWith(wanted) ? starting : holding).push(node);
    });
    return [exact, equal, starting, holding].flatMap((nodes) =>
      nodes.sort((a, b) => eventCounts[b] - eventCounts[a]),
    );
  };
}
