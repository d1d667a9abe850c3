/** Middle tones that show on light and dark pages. Each differs from the next in lightness too. */
export const PALETTE: readonly string[] = [
  ...['#3584d6', '#f5a300', '#cf3a1e', '#4fc0c9', '#9048c8', '#5aa647'],
  ...['#f08bb8', '#a96b59', '#8a9b99', '#c9c145', '#1d8a78', '#a9a0f0'],
];

export const colourAt = (index: number): string => PALETTE[index % PALETTE.length];
