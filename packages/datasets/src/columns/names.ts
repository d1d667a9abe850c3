const words = (text: string) => text.split(' ');

/** Names that go together: those of sources, and those of targets. */
export const PAIRS: readonly (readonly [string[], string[]])[] = [
  [words('source src origin orig quelle'), words('target tgt trg dst dest destination sink ziel')],
  [words('from'), words('to')],
  [words('von'), words('an nach')],
  [words('sender absender'), words('recipient receiver empfänger')],
  [words('caller'), words('callee called receiver')],
  [words('follower'), words('followee followed following')],
  [words('payer'), words('payee')],
  [words('buyer'), words('seller')],
  [words('citing'), words('cited')],
  [words('ego'), words('alter')],
  [words('head'), words('tail')],
  [words('subject'), words('object')],

  [words('u'), words('v i')],
  [words('i'), words('j')],
];

export const USERS: string[] = words('user customer client visitor student author');
export const ITEMS: string[] = words(
  'item product movie page song track artist book film video game app post thread topic tag article paper document question course subreddit repo business merchant shop store venue place location sku',
);

/** From the surest to the least sure. */
export const TIMES: string[] = words(
  'timestamp datetime unixtime unixts epoch ts date time t when sent createdat created zeitpunkt zeit datum fecha year day month week snapshot timestep step',
);
export const WEIGHTS: string[] = words('weight weights w wt edgeweight gewicht');
/** Numbers that are known not to be times or ids. */
export const MEASURES: string[] = words('rating amount value count score duration price sign');
export const ROW_NUMBERS: string[] = ['', ...words('index idx unnamed0 id no row eventid edgeid')];
export const NODES: string[] = words('node id nodeid vertex name user person entity key');
export const LABELS: string[] = words(
  'label class community cluster truth groundtruth y category group team department',
);
export const WINDOWS: string[] = words('window snapshot period step timestep');
export const SUBJECTS: string[] = words('subject head source src from s h actor1 subj');
export const RELATIONS: string[] = words(
  'relation predicate rel r p eventtext eventtype event type action verb eventcode',
);
export const OBJECTS: string[] = words('object tail target dst to o actor2 obj');

/** Lower case, with no punctuation and no unit in brackets. */
export function simplifyName(name: string): string {
  return name
    .toLowerCase()
    .replace(/(?<=.)[([][^()[\]]*[)\]]$/, '')
    .replace(/[^\p{L}\p{N}]/gu, '');
}

const KIND_OF_NODE =
  /(?<=.)(?:node|vertex|user|account|entity|station|addr(?:ess)?|ip|email|number)$/;

/** A simplified name, and then its stems: `fromnodeid`, `fromnode`, `from`. */
export function stemsOf(name: string): string[] {
  const simple = simplifyName(name);
  const bare = simple.replace(/(?<=.)(?:id|idx|name)$/, '');
  const stem = bare
    .replace(KIND_OF_NODE, '')
    .replace(/^(?:node|user|id)(?=from|to|source|target)/, '');
  return [...new Set([simple, bare, stem])];
}

const KNOWN = new Set([
  ...PAIRS.flat(2),
  ...[USERS, ITEMS, TIMES, WEIGHTS, MEASURES, NODES, LABELS, WINDOWS].flat(),
  ...[SUBJECTS, RELATIONS, OBJECTS].flat().filter((name) => name.length > 1),
]);

export const isKnownName = (name: string): boolean =>
  name.length < 100 && stemsOf(name).some((stem) => KNOWN.has(stem));

/** The columns that go by one of the names. Whole names are preferred to stems, and ids to names. */
export function columnsNamed(header: readonly string[], names: readonly string[]): number[] {
  const distances = header.map((name) => {
    const depth = stemsOf(name).findIndex((stem) => names.includes(stem));
    return depth < 0 ? Infinity : depth + (depth > 0 && /name$/i.test(name) ? 0.5 : 0);
  });
  const least = distances.reduce((a, b) => Math.min(a, b), Infinity);
  return distances.flatMap((distance, column) =>
    distance === least && least < Infinity ? column : [],
  );
}

/** The column of the first of the names that the header has, other than those `taken`; or −1. */
export function firstNamed(
  header: readonly string[],
  names: readonly string[],
  taken: readonly number[] = [],
): number {
  const free = header.map((name, column) => (taken.includes(column) ? '' : name));
  return names.flatMap((name) => columnsNamed(free, [name]))[0] ?? -1;
}
