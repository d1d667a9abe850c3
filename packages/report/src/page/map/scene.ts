import { least, range } from 'd3-array';
import type { ZoomTransform } from 'd3-zoom';
import { CHARACTER_WIDTH } from '../../charts/axes.tsx';
import { shorten } from '../../format.ts';
import { cardOf, type Selection } from '../selection.ts';
import type { World } from '../world.ts';
import type { Disc } from './discs.ts';

/** Pixels to a unit at which nodes are drawn, and at which they are labelled. */
export const SCALE: { dots: number; ids: number } = { dots: 2, ids: 24 };
/** Labels are dark on a light halo, so that the map needs no repainting for another theme or for print. */
export const INK = '#1b2230';
export const LINE = '#667085';
const DOT_RADIUS = 0.62;
const MOST_LINES = 12;

export interface View {
  readonly world: World;
  readonly window: number;
  readonly width: number;
  readonly height: number;
  /** The chosen node, or −1, and the chosen community. */
  readonly node: number;
  readonly community?: number;
  /** Where each member lies about its disc's centre. */
  readonly offsets: Float32Array;
}

interface Spot {
  readonly x: number;
  readonly y: number;
}

/** What is in view, in pixels. It is painted on the canvas, or written as SVG. */
export interface Scene {
  readonly discs: (Disc & { readonly colour: string; readonly opacity: number })[];
  readonly dots: {
    readonly colour: string;
    readonly spots: (Spot & { readonly node: number })[];
  }[];
  readonly dotRadius: number;
  readonly lines: { readonly from: Spot; readonly to: Spot; readonly width: number }[];
  readonly rings: Disc[];
  readonly labels: (Spot & { readonly text: string; readonly community?: number })[];
}

const discOf = ({ discs }: World, community?: number) =>
  community === undefined ? undefined : discs.find((disc) => disc.community === community);

/** The place of a node that is in the window, as a disc of its own. */
function discOfNode({ world, window, offsets }: View, node: number): Disc | undefined {
  const community = world.partitions[window][node];
  const disc = discOf(world, community);
  const rank = disc ? world.members(community, window).indexOf(node) : -1;
  return disc && { x: disc.x + offsets[2 * rank], y: disc.y + offsets[2 * rank + 1], r: 1 };
}

export const chosenDisc = (view: View): Disc | undefined =>
  view.node >= 0 ? discOfNode(view, view.node) : discOf(view.world, view.community);

/** Those that the chosen node or community deals with most, and how much. */
function mainTies(view: View): { disc?: Disc; amount: number }[] {
  const { world, node, community } = view;
  if (node >= 0) {
    const { offsets, nodes, events } = world.data.partners;
    return range(offsets[node], offsets[node + 1])
      .slice(0, MOST_LINES)
      .map((row) => ({ disc: discOfNode(view, nodes[row]), amount: events[row] }));
  }
  return (community === undefined ? [] : world.dealings(community))
    .filter(({ other, weight }) => other !== community && weight > 0)
    .slice(0, MOST_LINES)
    .map(({ other, weight }) => ({ disc: discOf(world, other), amount: weight }));
}

/** Returns a function that gives the scene at any pan and zoom. */
export function sceneMaker(view: View): (transform: ZoomTransform) => Scene {
  const { world, window, width, height, offsets } = view;
  const [chosen, ties] = [chosenDisc(view), mainTies(view)];
  const discs = world.discs.flatMap((disc) => {
    const { community } = disc;
    if (community === undefined) return { ...disc, members: [], colour: '#8792a5' };
    const members = world.members(community, window);
    // In a timeline a community keeps room for its largest size.
    const r = world.data.windows ? Math.sqrt(members.length) + 1 : disc.r;
    return members.length > 0 ? { ...disc, r, members, colour: world.colour(community) } : [];
  });
  return ({ k, x: left, y: top }) => {
    const place = ({ x, y, r }: Disc) => ({ x: left + k * x, y: top + k * y, r: k * r });
    const isInView = (x: number, y: number, r: number) =>
      x > -r && y > -r && x < width + r && y < height + r;
    const hasDots = k >= SCALE.dots;
    const dotRadius = Math.min(10, DOT_RADIUS * k);
    const scene: Scene = { discs: [], dots: [], dotRadius, lines: [], rings: [], labels: [] };
    for (const disc of discs) {
      const { community, members, colour } = disc;
      const { x, y, r } = place(disc);
      if (!isInView(x, y, r)) continue;
      scene.discs.push({
        x,
        y,
        r,
        community,
        colour,
        opacity: community === undefined ? 0.1 : hasDots ? 0.15 : 0.85,
      });
      if (community === undefined) continue;
      const spots = [];
      for (let rank = 0; hasDots && rank < members.length; rank++) {
        const spotX = x + k * offsets[2 * rank];
        const spotY = y + k * offsets[2 * rank + 1];
        if (isInView(spotX, spotY, k)) spots.push({ x: spotX, y: spotY, node: members[rank] });
      }
      if (spots.length > 0) scene.dots.push({ colour, spots });
      for (const spot of k >= SCALE.ids ? spots : []) {
        const text = shorten(world.data.ids[spot.node], Math.floor((1.7 * k) / CHARACTER_WIDTH));
        scene.labels.push({ x: spot.x, y: spot.y + dotRadius + 8, text });
      }
      if (2 * r < CHARACTER_WIDTH) continue;
      const { name = '', label, leaders = [] } = world.profile(community) ?? {};
      const names = label === undefined ? [name, `${leaders[0]}, …`] : [name];
      const text = [...names.map((each) => `${community} · ${each}`), String(community)].find(
        ({ length }) => length * CHARACTER_WIDTH <= 2 * r,
      );
      // The middle is left free for the busiest members.
      const lift = k >= SCALE.ids ? r : r > 30 ? 0.4 * r : 0;
      if (text) scene.labels.push({ x, y: y - lift, text, community });
    }
    if (!chosen) return scene;
    const from = place(chosen);
    scene.rings.push({ ...from, r: view.node >= 0 ? Math.max(5, dotRadius + 2) : from.r });
    for (const { disc, amount } of ties) {
      if (disc)
        scene.lines.push({ from, to: place(disc), width: 0.5 + (3 * amount) / ties[0].amount });
    }
    return scene;
  };
}

/** The community whose label is at a point, or else the nearest node, or else the disc. */
export function pickAt(
  { labels, dots, discs, dotRadius }: Scene,
  world: World,
  { x, y }: Spot,
): Selection {
  const distance = (spot: Spot) => Math.hypot(spot.x - x, spot.y - y);
  const label = labels.find(
    (each) =>
      each.community !== undefined &&
      Math.abs(each.y - y) < 8 &&
      Math.abs(each.x - x) < (CHARACTER_WIDTH * each.text.length) / 2,
  );
  const dot = least(
    dots.flatMap(({ spots }) => spots),
    distance,
  );
  if (!label && dot && distance(dot) < dotRadius + 8)
    return cardOf({ node: world.data.ids[dot.node] });
  const disc = discs.find(
    (each) => each.community !== undefined && distance(each) < Math.max(3, each.r),
  );
  return cardOf({ community: (label ?? disc)?.community });
}
