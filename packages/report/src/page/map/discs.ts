import { group, sort } from 'd3-array';
import { hierarchy, pack } from 'd3-hierarchy';
import type { Explored } from '../../pack/page-data.ts';
import type { Pair } from '../colours.ts';

/** In units in which a node takes an area of π. A disc without a community is a coarser group. */
export interface Disc {
  readonly x: number;
  readonly y: number;
  readonly r: number;
  readonly community?: number;
}

interface Group {
  readonly id?: number;
  readonly size?: number;
  readonly children?: Group[];
}

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** The x and y of each of `count` members about their disc's centre, in a sunflower's spiral. */
export function spiral(count: number): Float32Array {
  return new Float32Array(2 * count).map((_, at) => {
    const rank = at >> 1;
    return Math.sqrt(rank + 0.5) * (at & 1 ? Math.sin : Math.cos)(rank * GOLDEN_ANGLE);
  });
}

/** A disc for each community, within a disc for each coarser group that has several. About 0, 0. */
export function packDiscs(
  largestFirst: readonly { id: number; size: number }[],
  { levels, level, partitions }: Explored,
): Disc[] {
  const memberOf: number[] = [];
  partitions[0]?.forEach((community, node) => {
    memberOf[community] = node;
  });
  const nest = (communities: readonly Group[], depth: number): Group[] => {
    if (depth >= level) return [...communities];
    const groups = group(communities, ({ id = 0 }) => levels[depth][memberOf[id]]);
    return [...groups.values()]
      .map((members) => nest(members, depth + 1))
      .map((children) => (children.length === 1 ? children[0] : { children }));
  };
  const root = hierarchy<Group>({ children: nest(largestFirst, 0) })
    .sum(({ size = 0 }) => size)
    .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  const packed = pack<Group>()
    .size([0, 0])
    .radius(({ data: { size = 0 } }) => Math.sqrt(size) + 1)
    .padding(({ value = 0, children = [] }) => 0.2 * Math.sqrt(value / children.length))(root);
  return packed
    .descendants()
    .slice(1)
    .map(({ x, y, r, data }) => ({ x, y, r, community: data.id }));
}

/** The communities whose discs are less than the smaller one’s radius apart. */
export function touchingDiscs(discs: readonly Disc[]): Pair[] {
  const leftToRight = sort(
    discs.filter(({ community }) => community !== undefined),
    ({ x, r }) => x - r,
  );
  const found: Pair[] = [];
  leftToRight.forEach((a, at) => {
    for (let next = at + 1; next < leftToRight.length; next++) {
      const b = leftToRight[next];
      if (b.x - b.r > a.x + 2 * a.r) break;
      const reach = a.r + b.r + Math.min(a.r, b.r);
      if ((a.x - b.x) ** 2 + (a.y - b.y) ** 2 < reach ** 2) {
        found.push([a.community as number, b.community as number]);
      }
    }
  });
  return found;
}
