// The test of change. Shuffling the times among the events keeps every tie and removes every change,
// so a change is scored only by when events fall, given how many of each kind there are.

/** How much of two kinds of tie a spell has: by their weights, and by their events. */
export interface Mix {
  readonly weights: readonly [number, number];
  readonly counts: readonly [number, number];
}

const xLogX = (x: number) => (x > 0 ? x * Math.log(x) : 0);
const logLikelihood = (a: number, b: number) => xLogX(a) + xLogX(b) - xLogX(a + b);

/** Half the G statistic of a two by two table. */
const contrast = ([a, b]: Mix['counts'], [c, d]: Mix['counts']) =>
  logLikelihood(a, b) + logLikelihood(c, d) - logLikelihood(a + c, b + d);

/**
 * The log-likelihood ratio for two spells having different mixes. Counts are exact for shuffled times but
 * take a burst for many witnesses; weights allow for bursts. A change must show in both.
 */
export function evidenceOfChange(before: Mix, after: Mix, dispersion: number): number {
  return Math.min(
    contrast(before.counts, after.counts),
    contrast(before.weights, after.weights) / dispersion,
  );
}

export const probabilityOf = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

/** Items `from` to `to` − 1 of a sequence, which share a state. */
export interface Spell {
  readonly from: number;
  readonly to: number;
  readonly state: number;
}

export function spellsOf(states: ArrayLike<number>, length: number = states.length): Spell[] {
  const spells: Spell[] = [];
  for (let from = 0, to = 1; to <= length; to++) {
    if (to < length && states[to] === states[from]) continue;
    spells.push({ from, to, state: states[from] });
    from = to;
  }
  return spells;
}

/** Joins neighbouring spells, the least likely change first, until each change that is left is likelier than not. */
export function pruneChanges(
  given: Spell[],
  logOddsOf: (before: Spell, after: Spell) => number,
  stateOf: (from: number, to: number) => number,
): Spell[] {
  const spells = [...given];
  const oddsAt = (i: number) =>
    spells[i].state === spells[i + 1].state ? -Infinity : logOddsOf(spells[i], spells[i + 1]);
  const odds = spells.slice(1).map((_, i) => oddsAt(i));
  for (;;) {
    const weakest = odds.reduce((least, value, i) => (value < odds[least] ? i : least), 0);
    if (!(odds[weakest] <= 0)) return spells;
    const [{ from, state }, { to, state: next }] = spells.slice(weakest, weakest + 2);
    spells.splice(weakest, 2, { from, to, state: state === next ? state : stateOf(from, to) });
    odds.splice(weakest, 1);
    if (weakest > 0) odds[weakest - 1] = oddsAt(weakest - 1);
    if (weakest < odds.length) odds[weakest] = oddsAt(weakest);
  }
}
