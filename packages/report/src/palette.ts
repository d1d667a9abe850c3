/** For light and for dark pages. Neighbours differ in lightness too, which colour-blind readers see. */
const LIGHT = '3584d6 f5a300 bd1f01 8a9b99 832db6 a96b59 e76300 a89a55 4d5160 4fc0c9'.split(' ');
const DARK = '4d9fea ffb52e e5482b a3b3b1 a45ee0 c4887a ff8433 c9bd82 7a8096 92dadd'.split(' ');

/** Once the colours are used up the shape changes, so that 40 clusters each have their own mark. */
const SHAPES = [
  'M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0z',
  'M-.88-.88h1.76v1.76h-1.76z',
  'M0-1.25L1.2.9H-1.2z',
  'M0-1.3L1.1 0L0 1.3L-1.1 0z',
];

/** The class that gives an element the colour of a cluster or series. */
export const colourClass = (index: number): string => `c${index % LIGHT.length}`;

/** An SVG path of radius 1. */
export const shapePath = (shape: number): string => SHAPES[shape % SHAPES.length];

export const clusterShape = (cluster: number): string =>
  shapePath(Math.floor(cluster / LIGHT.length));

const rules = (colours: string[]) => colours.map((hex, i) => `.c${i}{color:#${hex}}`).join('');

export const paletteStyle = (): string =>
  `${rules(LIGHT)}@media(prefers-color-scheme:dark){${rules(DARK)}}`;
