import { least } from 'd3-array';
import { PALETTE } from '../palette.ts';

export type Pair = readonly [number, number];

/** Each community in turn takes the rarest colour that none of its neighbours has. */
export function assignColours(
  communities: readonly { id: number }[],
  neighbours: readonly Pair[],
): Map<number, string> {
  const beside = new Map(communities.map(({ id }): [number, number[]] => [id, []]));
  for (const [a, b] of neighbours) {
    beside.get(a)?.push(b);
    beside.get(b)?.push(a);
  }
  const colours = new Map<number, string>();
  const uses = new Map(PALETTE.map((colour) => [colour, 0]));
  for (const [id, others] of beside) {
    const taken = others.map((other) => colours.get(other));
    const free = PALETTE.filter((colour) => !taken.includes(colour));
    const colour = least(free.length > 0 ? free : PALETTE, (each) => uses.get(each)) as string;
    colours.set(id, colour);
    uses.set(colour, (uses.get(colour) as number) + 1);
  }
  return colours;
}
