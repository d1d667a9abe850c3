export interface DatasetInfo {
  readonly name: string;
  readonly kind: 'events' | 'facts';
  readonly description: string;
  /** Who collected and labelled it. */
  readonly credit: string;
  readonly terms: string;
  /** For facts: the entities. */
  readonly nodes: number;
  /** For facts: those of all three splits. */
  readonly events?: number;
  readonly classes?: number;
  readonly relations?: number;
  /** Where to get a set that has no stable address to download from. */
  readonly obtainFrom?: string;
}

const CITE =
  'No licence is recorded here. Cite the collectors, and ask them before other use than research.';
const SOCIOPATTERNS = 'CC BY-NC-SA';

/** The data sets of the TGC and DECRL papers, and others that are often used beside them. */
export const DATASETS: readonly DatasetInfo[] = [
  {
    name: 'patent',
    kind: 'events',
    description: 'Citations among US patents',
    credit: 'Hall et al. 2001',
    terms: CITE,
    nodes: 12_214,
    events: 41_916,
    classes: 6,
  },
  {
    name: 'school',
    kind: 'events',
    description: 'Contacts in a high school',
    credit: 'Mastrandrea et al. 2015 (SocioPatterns)',
    terms: SOCIOPATTERNS,
    nodes: 327,
    events: 188_508,
    classes: 9,
  },
  {
    name: 'dblp',
    kind: 'events',
    description: 'Co-authorship in computer science',
    credit: 'Zuo et al. 2018',
    terms: CITE,
    nodes: 28_085,
    events: 222_165,
    classes: 10,
  },
  {
    name: 'brain',
    kind: 'events',
    description: 'Connectivity of brain tissue',
    credit: 'Preti et al. 2017',
    terms: CITE,
    nodes: 5000,
    events: 947_744,
    classes: 10,
  },
  {
    name: 'arxivai',
    kind: 'events',
    description: 'Citations among arXiv papers on AI',
    credit: 'Wang et al. 2020; Liu et al. 2024',
    terms: CITE,
    nodes: 69_854,
    events: 696_819,
    classes: 5,
  },
  {
    name: 'arxivcs',
    kind: 'events',
    description: 'Citations among arXiv papers on computing',
    credit: 'Wang et al. 2020; Liu et al. 2024',
    terms: CITE,
    nodes: 169_343,
    events: 1_166_243,
    classes: 40,
    obtainFrom: 'https://github.com/MGitHubL/Data4TGC',
  },
  {
    name: 'primaryschool',
    kind: 'events',
    description: 'Contacts in a primary school',
    credit: 'SocioPatterns',
    terms: SOCIOPATTERNS,
    nodes: 242,
    events: 125_773,
    classes: 11,
  },
  {
    name: 'collegemsg',
    kind: 'events',
    description: 'Messages among students',
    credit: 'SNAP',
    terms: CITE,
    nodes: 1899,
    events: 59_835,
  },
  {
    name: 'bitcoinotc',
    kind: 'events',
    description: 'Trust and distrust among traders',
    credit: 'SNAP',
    terms: CITE,
    nodes: 5881,
    events: 35_592,
  },
  {
    name: 'wikipedia',
    kind: 'events',
    description: 'Edits of pages by users',
    credit: 'Kumar et al. 2019',
    terms: CITE,
    nodes: 9227,
    events: 157_474,
  },
  {
    name: 'football-nations',
    kind: 'events',
    description: 'Matches between national teams',
    credit: 'Mart Jürisoo',
    terms: 'CC0',
    nodes: 337,
    events: 49_520,
  },
  {
    name: 'icews14s',
    kind: 'facts',
    description: 'Political events of 2014',
    credit: 'Boschee et al. 2015 (ICEWS)',
    terms: CITE,
    nodes: 7128,
    events: 90_730,
    relations: 230,
  },
  {
    name: 'icews14c',
    kind: 'facts',
    description: 'Events between countries in 2014',
    credit: 'ICEWS; Tang and Chen',
    terms: CITE,
    nodes: 205,
    relations: 171,
    obtainFrom: 'the authors of the DECRL paper, Tang and Chen',
  },
  {
    name: 'icews18',
    kind: 'facts',
    description: 'Political events of 2018',
    credit: 'ICEWS; Jin et al. 2020',
    terms: CITE,
    nodes: 23_033,
    events: 468_558,
    relations: 256,
  },
  {
    name: 'icews18c',
    kind: 'facts',
    description: 'Events between countries in 2018',
    credit: 'ICEWS; Tang and Chen',
    terms: CITE,
    nodes: 208,
    events: 43_570,
    relations: 164,
  },
  {
    name: 'gdelt',
    kind: 'facts',
    description: 'Events from world news',
    credit: 'Leetaru and Schrodt 2013 (GDELT); Jin et al. 2020',
    terms: CITE,
    nodes: 7691,
    relations: 240,
  },
  {
    name: 'wiki',
    kind: 'facts',
    description: 'Dated facts from Wikidata',
    credit: 'Leblay and Chekol 2018; Jin et al. 2020',
    terms: CITE,
    nodes: 12_554,
    relations: 24,
  },
  {
    name: 'yago',
    kind: 'facts',
    description: 'Dated facts from YAGO3',
    credit: 'YAGO3; Jin et al. 2020',
    terms: CITE,
    nodes: 10_623,
    events: 201_089,
    relations: 10,
  },
];
