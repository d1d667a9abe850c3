import type { Row } from '../table/row.ts';
import type { Table } from '../table/table.ts';
import * as values from './profile.ts';
import { askForColumns, type Reading } from './reading.ts';

/** A column, or a date with its time of day. */
interface Field extends values.Profile {
  readonly columns: number[];
}

/** A layout gives each column a letter: source `u`, target `v`, time, weight, relation, or `-`. */
interface Ranked {
  readonly layout: string;
  readonly votes: number;
  readonly reading: Reading;
}

/** The layouts in use, with their votes before any value is seen. The first wins a tie. */
const USUAL: Record<string, Record<string, number>> = {
  event: { uvt: 1, tuv: 0, uvwt: 0, urvt: 0, '-uvt': 0, utv: -2 },
  fact: { urvt: 3, turv: 0, '-urvt': 0 },
};
/** Any other layout can cast doubt on the usual ones, but is never chosen. */
const UNUSUAL = -2;
/** The lead that makes a reading sure. */
const MARGIN = 1;
const MOST_UNNAMED = 8;
const MOST_SEARCHED = 24;
/** A first look settles most files. The rest get a second, which sees past a sorted beginning. */
const LOOKS = [2000, 200_000];

function fieldsOf(rows: readonly Row[], width: number): Field[] {
  const fields: Field[] = [];
  for (let column = 0; column < width && fields.length < MOST_SEARCHED; column++) {
    const [profile, last] = [values.profileColumn(rows, column), fields.at(-1)];
    const isPadded = profile.cells.some((cell) => /^0\d{3,5}$/.test(cell));
    const isClock = profile.kind === 'clock' || (isPadded && values.isBareClock(profile));
    const lacksClock = last?.kind === 'date' && !last.cells.some((cell) => cell.includes(':'));
    if (isClock && lacksClock && last.columns.length === 1) last.columns.push(column);
    else if (profile.kind !== 'empty') fields.push({ ...profile, columns: [column] });
  }
  return fields;
}

/** Two ends look alike, and draw on one set of ids. Shared text is no coincidence. */
function voteEnds(a: Field, b: Field): number {
  const shared = values.countShared(a, b);
  const overlap = shared / (a.distinct.size + b.distinct.size - shared + 2);
  const unlike = a.kind !== b.kind || /fraction|date|clock/.test(a.kind);
  return 4 * overlap + Number(shared > 0 && a.kind === 'text') - 3 * Number(unlike);
}

/** A file may be sorted by its first column whatever that holds, but by another only if it is the time. */
function voteTime({ kind, least, most, sorted, cells, distinct, columns }: Field): number {
  if (kind === 'text') return -Infinity;
  if (kind === 'date' || kind === 'clock' || kind === 'unix') return kind === 'unix' ? 5 : 6;
  const order = sorted && columns[0] > 0 ? Math.min(3, Math.log2(cells.length)) : 0;
  return order + 2 * Number(least >= 1800 && most <= 2100) - Number(distinct.size === 1);
}

/** For the weight or the relation, which takes fewer values than the ends do. */
function voteMiddle(layout: string, [, second, third, fourth]: Field[], ends: Field[]): number {
  const middle = layout === 'uvwt' ? third : second;
  const ratios = ends.map(({ distinct }) => middle.distinct.size / distinct.size);
  const few = Math.max(...ratios) < 1 / 3 ? 2 : Math.min(...ratios) > 3 ? -2 : 0;
  const outgrows =
    fourth.distinct.size > 2 * third.distinct.size ||
    fourth.most >= 10 * Math.max(third.most, -third.least);
  const notThird = third.sorted ? 0 : 1.5 * Number(outgrows);
  if (layout === 'urvt') return notThird + few - Number(third.kind !== 'text');
  if (values.isDated(third)) return -Infinity;
  const isCode = values.isRating(third) || (third.kind === 'text' && few > 0);
  return (
    notThird + Number(isCode && (third.kind === 'text' || outgrows || third.distinct.size === 1))
  );
}

/** Each way to read the fields, from the likeliest. */
function rankLayouts(fields: Field[], noun: string): Ranked[] {
  const usual = USUAL[noun];
  const layouts = new Set(Object.keys(usual).filter(({ length }) => length <= fields.length));
  const byTime = fields.map(voteTime);
  const times = [...fields.keys()].sort((a, b) => byTime[b] - byTime[a]).slice(0, 3);
  const byEnds = fields.map((a, u) => fields.map((b, v) => (u < v ? voteEnds(a, b) : 0)));
  const rolesOf = (layout: string) => [...'uvt'].map((role) => layout.indexOf(role)).join();
  const taken = new Set([...layouts].map(rolesOf));
  for (const [u, v] of [...fields.keys()].flatMap((u) => [...fields.keys()].map((v) => [u, v]))) {
    const areNames = fields[u].kind === 'text' && byEnds[u][v] > 1;
    for (const t of times) {
      if (u >= v || t === u || t === v || taken.has(`${u},${v},${t}`)) continue;
      const layout = fields.map((_, at) => 'uvt'[[u, v, t].indexOf(at)] ?? '-').join('');
      if (!areNames && (noun === 'fact' || !values.isDated(fields[t]))) continue;
      layouts.add(noun === 'fact' ? layout.replace('-', 'r') : layout);
    }
  }
  const ranked = [...layouts].map((layout) => {
    const [u, v, t, w, r] = [...'uvtwr'].map((role) => layout.indexOf(role));
    const prior = usual[layout] ?? (noun === 'fact' ? 1 : UNUSUAL);
    let votes = prior + byEnds[u][v] + byTime[t];
    if (noun === 'event' && Math.max(w, r) > 0)
      votes += voteMiddle(layout, fields, [fields[u], fields[v]]);
    // A row's own id never repeats.
    const [{ distinct, cells }] = fields;
    if (layout in usual && layout[0] === '-' && distinct.size < Math.max(2, cells.length))
      votes = -Infinity;
    const [source, target, weight, relation] = [u, v, w, r].map((at) => fields[at]?.columns[0]);
    const reading = {
      ...{ source, target, time: fields[t].columns },
      ...(noun === 'fact' ? { relation } : w > 0 && values.isNumeric(fields[w]) && { weight }),
    };
    return { layout, votes, reading };
  });
  return ranked.filter(({ votes }) => votes > -Infinity).sort((a, b) => b.votes - a.votes);
}

/** The best layout and those that it does not clearly beat. */
export async function likelyLayouts(table: Table, width: number): Promise<Ranked[]> {
  const [usual] = Object.keys(USUAL[table.noun]);
  for (let look = 0; ; look++) {
    const { rows, complete } = await table.lookAhead(LOOKS[look]);
    const fields = fieldsOf(rows, width);
    const ranked = rankLayouts(fields, table.noun);
    const [best, next] = ranked;
    const lead = best?.votes - (next?.votes ?? -Infinity);
    const isPlain = lead >= (best?.layout === usual ? 2 : 4) * MARGIN || width > MOST_UNNAMED;
    if (!(complete || isPlain || look > 0 || fields[0]?.kind === 'text')) continue;
    // Among three columns there is no better guess than the usual one.
    const winsTie = best?.layout === usual && !(next?.layout.length > usual.length);
    return ranked
      .filter(({ votes }) => best.votes - votes < MARGIN)
      .slice(0, winsTie ? 1 : undefined);
  }
}

/** Reads a table with no telling header. `width` leaves out the columns given as features. */
export async function readByValues(table: Table, width: number): Promise<Reading> {
  const likely = await likelyLayouts(table, width);
  const [best] = likely;
  if (!best) {
    const needs = table.noun === 'fact' ? ' A fact needs four columns.' : '';
    throw askForColumns(table, `there is no time column.${needs}`);
  }
  const isUsual = best.layout in USUAL[table.noun];
  if (likely.length === 1 && isUsual && width <= MOST_UNNAMED) return best.reading;
  const doubt = likely.length > 1 ? 'can be read in more than one way' : 'are in no usual order';
  const reason = `the ${width} columns have no known names, and ${width > MOST_UNNAMED ? 'are too many to guess among' : doubt}.`;
  throw askForColumns(
    table,
    reason,
    likely.map(({ reading }) => reading),
  );
}
