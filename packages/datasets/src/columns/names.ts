const words = (text: string) => text.split(' ');

/** Words for a source, and those for a target that go with them. */
const SIDES = [
  'source src origin orig quelle/target tgt trg dst dest destination sink resp ziel',
  'from/to',
  'von/an nach',
  'sender absender author/recipient recipients receiver empfänger',
  'actor agent initiator attacker perpetrator/recipient receiver target victim defender',
  'caller calling/callee called receiver',
  'follower/followee followed following',
  'payer buyer lender donor exporter/payee seller borrower recipient importer',
  'citing/cited',
  'ego/alter',
].map((pair) => pair.split('/').map(words));

/** These mean an end only beside their partner. */
const PARTNERS = [
  ...['head/tail', 'subject subj/object obj', 'home/away', 'winner/loser', 'client/server'],
  ...['start/end', 'pickup pu/dropoff do', 'left first/right second', '1/2', 'a/b'],
  ...['u/v i', 'i/j', 's/t d o', 'h/t', 'c/s'],
].map((pair) => pair.split('/').map(words));

const PAIRS = [...SIDES, ...PARTNERS];

/** What may stand beside a side's word, if the column holds the node itself. */
const NODE_WORDS =
  /^(?:ids?|idx|no|node|vertex|user|account|entity|actor|person|team|player|station|location|addr(?:ess)?|ip|h|host|e?mail|number|name)*$/;
const ATTRIBUTE =
  /feat|class|label|group|time|date|attr|score|rating|bytes|(?:lat|lon|lng|itude|age)$|^[cfxy]\d$/;

export const USERS: string[] = words('user customer client visitor student author reviewer');
export const ITEMS: string[] = words(
  'item product movie page song track artist book film video game app post thread topic tag article paper document question course subreddit repo business merchant shop store venue place location sku',
);

/** From the surest to the least sure. */
export const TIMES: string[] = words(
  'timestamp timestamps timeset datetime unixtime unixts epoch ts date time t when sent createdat created zeitpunkt zeit datum fecha year day month week snapshot timestep step',
);
export const WEIGHTS: string[] = words('weight weights w wt edgeweight gewicht');
/** Numbers that are known not to be times or ids. */
export const MEASURES: string[] = words(
  'rating stars amount value count score duration price sign',
);
export const ROW_NUMBERS: string[] = ['', ...words('index idx unnamed0 id no row eventid edgeid')];
export const NODES: string[] = words('node id nodeid vertex name user person entity key');
export const LABELS: string[] = words(
  'label class community cluster truth groundtruth y category group team department',
);
export const WINDOWS: string[] = words('window snapshot period step timestep');
export const RELATIONS: string[] = words(
  'relation relationtype relationship predicate rel reltype r p eventtext eventtype edgetype event type action verb eventcode cameocode',
);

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
  return [...new Set([simple, bare, bare.replace(KIND_OF_NODE, '')])];
}

export const isNamed = (name: string | undefined, names: readonly string[]): boolean =>
  stemsOf(name ?? '').some((stem) => names.includes(stem));

const KNOWN = new Set([
  ...[...SIDES.flat(), USERS, ITEMS, TIMES, WEIGHTS, MEASURES, NODES, LABELS, WINDOWS].flat(),
  ...RELATIONS.filter((name) => name.length > 1),
  ...words('head tail subject object subj obj actor1 actor2 u v i j'),
]);

export const isKnownName = (name: string): boolean =>
  name.length < 100 && stemsOf(name).some((stem) => KNOWN.has(stem));

/** 0 for a source's name, 1 for a target's, or −1. */
export function sideOf(name: string): number {
  const stems = stemsOf(name);
  return [0, 1].findIndex((side) =>
    SIDES.some((pair) => stems.some((stem) => pair[side].includes(stem))),
  );
}

/** Whether a list under this key is several nodes or times, rather than a vector. */
export const mayHoldList = (key: string): boolean =>
  /^(?:to|from|b?cc)(?![a-z])|^(?:sources?|targets?|dsts?|receivers?|recipients?|mentions|times?(?:tamps|et)?|dates)(?:_?ids)?$/i.test(
    key,
  );

/** What is left of a simplified name without any one of the words. */
function restsOf(name: string, sides: string[]): string[] {
  return sides
    .filter((word) => name.includes(word))
    .map((word) => {
      const at = name.endsWith(word) ? name.length - word.length : name.indexOf(word);
      return name.slice(0, at) + name.slice(at + word.length);
    });
}

export const VOTES = { paired: 5, loose: 4, pattern: 3 };

/** How strongly two names say "source" and "target", in that order: one of `VOTES` or near it, or 0. */
export function votePair(source: string, target: string, header: readonly string[]): number {
  const [one, other] = [source, target].map(simplifyName);
  let best = 0;
  for (const [sources, targets] of PAIRS) {
    for (const rest of restsOf(one, sources)) {
      for (const otherRest of restsOf(other, targets)) {
        const both = rest + otherRest;
        // Whole names go before ids, and ids before the nodes' names.
        const discount = both.includes('name') ? 0.4 : both ? 0.2 : 0;
        const isAlike = rest === otherRest || sources[0].length > 2;
        if (isAlike && NODE_WORDS.test(both)) best = Math.max(best, VOTES.paired - discount);
        else if (rest === otherRest && !ATTRIBUTE.test(one)) best = Math.max(best, VOTES.pattern);
      }
    }
  }
  // One of a series, such as admin1 to admin3, is not an end. Bare, start and end are times.
  const third = one.replace(/1(?=\D*$)/, '3').replace(/a$/, 'c');
  const isThird = (name: string) => third !== one && simplifyName(name) === third;
  if (one === 'start' || one === '1' || (best > 0 && header.some(isThird))) return 0;
  const isLoose =
    (isNamed(source, USERS) && (isNamed(target, ITEMS) || sideOf(target) === 1)) ||
    (sideOf(source) === 0 && sideOf(target) === 1);
  return Math.max(best, isLoose ? VOTES.loose - 0.1 * (one + other).split('name').length : 0);
}

/** The column of the first of the names that the header has, other than those `taken`; or −1. */
export function firstNamed(
  header: readonly string[],
  names: readonly string[],
  taken: readonly number[] = [],
): number {
  const stems = header.map((name, column) => (taken.includes(column) ? [] : stemsOf(name)));
  for (const name of names) {
    const columns = stems.flatMap((own, column) => (own.includes(name) ? column : []));
    // Whole names are preferred to stems, and ids to names.
    const distance = (column: number) =>
      stems[column].indexOf(name) + (/.name$/.test(stems[column][0]) ? 0.5 : 0);
    if (columns.length > 0) return columns.sort((a, b) => distance(a) - distance(b))[0];
  }
  return -1;
}
