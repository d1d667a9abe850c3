export interface Disc {
  x: number;
  y: number;
  readonly radius: number;
}

const STEPS = 150;
const GOLDEN_ANGLE = 2.39996;
/** The discs gather in a box of this shape, with this much room for each unit of their area. */
const ASPECT = 2.3;
const ROOM = 1.05;

/**
 * Packs discs closely without overlap, with similar ones side by side. All pairs attract in
 * proportion to their similarity, ever more weakly, while overlapping discs push each other apart.
 */
export function placeDiscs(radii: number[], similarities: ArrayLike<number>[]): Disc[] {
  const meanRadius = radii.reduce((sum, radius) => sum + radius, 0) / radii.length;
  const discs = radii.map((radius, i) => ({
    x: ASPECT * meanRadius * Math.sqrt(i + 0.5) * Math.cos(i * GOLDEN_ANGLE),
    y: meanRadius * Math.sqrt(i + 0.5) * Math.sin(i * GOLDEN_ANGLE),
    radius,
  }));
  const affinities = similarities.map((row, own) => {
    const weights = Array.from(row, (value, other) => (other === own ? 0 : Math.exp(8 * value)));
    const total = weights.reduce((sum, weight) => sum + weight, 0) || 1;
    return weights.map((weight) => weight / total);
  });
  const area = radii.reduce((sum, radius) => sum + (2.16 * radius + 0.25 * meanRadius) ** 2, 0);
  const halfHeight = Math.sqrt((ROOM * area) / ASPECT) / 2;
  for (let step = 1; step <= STEPS; step++) {
    const heat = Math.max(0, 1 - step / (0.85 * STEPS));
    discs.forEach((a, i) => {
      const outside = Math.abs(a.y) - Math.max(0, halfHeight - 1.1 * a.radius);
      if (outside > 0 && heat > 0) a.y -= 0.5 * Math.sign(a.y) * outside;
      a.x *= 1 - 0.004 * heat;
      for (let j = 0; j < i; j++) {
        const b = discs[j];
        const [dx, dy] = [b.x - a.x, b.y - a.y];
        const distance = Math.sqrt(dx * dx + dy * dy) || meanRadius;
        const gap = distance - 1.08 * (a.radius + b.radius) - 0.25 * meanRadius;
        // Soft discs can pass each other early on.
        const stiffness =
          gap < 0 ? 0.5 * (1 - 0.9 * heat) : 0.1 * heat * (affinities[i][j] + affinities[j][i]);
        const pull = (stiffness * gap) / distance;
        a.x += pull * dx;
        a.y += pull * dy;
        b.x -= pull * dx;
        b.y -= pull * dy;
      }
    });
  }
  return discs;
}
