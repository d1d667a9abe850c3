import { flatRollup, range, sort } from 'd3-array';
import type { VNode } from 'preact';
import { formatShare, inWords } from '../../format.ts';
import type { Change } from '../../report.ts';
import { Chip } from '../parts/links.tsx';
import { List } from '../parts/list.tsx';
import { moveAt } from '../sections/changes.tsx';
import { useWorld, type World } from '../world.ts';

/** Windows in a row that a node spends in one community, and how it came there. */
interface Stay {
  readonly community: number;
  readonly first: number;
  last: number;
  readonly how: string;
}

const surely = ({ confidence }: Change) =>
  confidence === undefined ? '' : ` (${formatShare(confidence)} sure)`;

function movesOf({ data }: World, node: number): Change[] {
  const { nodes } = data.moves;
  return range(nodes.length).flatMap((move) => (nodes[move] === node ? moveAt(data, move) : []));
}

function describe(change: Change, from: number): string {
  if (change.kind === 'move') return `Moved by itself from ${from}${surely(change)}`;
  const what =
    change.kind === 'merge'
      ? `Its whole group, ${from}, merged in`
      : `Its group split off from ${from}`;
  return what + surely(change);
}

function staysOf(world: World, node: number): Stay[] {
  const stays: Stay[] = [];
  const changes = [...movesOf(world, node), ...world.data.regroupings];
  let previous = -1;
  for (const window of world.busyWindows) {
    const [community, before] = [world.partitions[window][node], stays.at(-1)];
    if (before && community === previous && community >= 0) before.last = window;
    else if (community >= 0) {
      const from = before?.community ?? -1;
      const change = changes.find(
        (each) => each.window === window && each.from.includes(from) && each.to.includes(community),
      );
      const otherwise = !before ? 'First seen' : previous < 0 ? 'Came back' : `Came from ${from}`;
      stays.push({
        community,
        first: window,
        last: window,
        how: change ? describe(change, from) : otherwise,
      });
    }
    previous = community;
  }
  return stays;
}

/** For each community, the share of a node's windows that it spends there. */
export function sharesOfTime(world: World, node: number): [community: number, share: number][] {
  const path = world.busyWindows
    .map((window) => world.partitions[window][node])
    .filter((id) => id >= 0);
  const shares = flatRollup(
    path,
    ({ length }) => length / path.length,
    (id) => id,
  );
  return sort(shares, ([, share]) => -share);
}

export function NodePath({ node }: { node: number }): VNode {
  const world = useWorld();
  const windows = ({ first, last }: Stay) => (first === last ? `${first}` : `${first}–${last}`);
  return (
    <List<Stay>
      title="Path"
      rows={staysOf(world, node)}
      firstRows={6}
      columns={[
        { title: 'Windows', value: ({ first }) => first, show: windows },
        { title: 'Last window', kind: 'file', value: ({ last }) => last },
        {
          title: 'In',
          value: ({ community }) => community,
          show: ({ community }) => <Chip community={community} />,
        },
        { title: 'How', value: ({ how }) => how },
      ]}
    />
  );
}

/** What the last update did to a node, or to its community. */
export function LastChange({ node }: { node: number }): VNode | undefined {
  const world = useWorld();
  const community = world.partitions[0][node];
  const [move] = movesOf(world, node);
  if (move) return <p>In the last update: {describe(move, move.from[0])}.</p>;
  const change = world.data.regroupings.find(({ to }) => to.includes(community));
  if (!change) return undefined;
  const origin =
    change.kind === 'birth' ? 'is new' : `came of a ${change.kind} of ${inWords(change.from)}`;
  return <p>In the last update it did not move by itself, but its community {origin}.</p>;
}
