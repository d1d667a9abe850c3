import type { Chiefs } from '../history/chiefs.ts';
import type { History } from '../history/history.ts';
import { Latest } from '../history/latest.ts';
import { SparseVector } from './sparse-vector.ts';

/** A role whose objects of the last step are many, such as a country's citizens, has them all read. */
const MOST_CURRENT = 4096;
/** A walk goes on from an entity only if it gets there this often. */
const LEAST_CHANCE = 0.02;

function spread(chiefs: Chiefs, group: number, chance: number, out: SparseVector): void {
  for (let at = chiefs.open(group), end = chiefs.end; at < end; at++) {
    out.add(chiefs.items[at], chance * chiefs.shares[at]);
  }
}

/** The entities near one query (s, r, ?) at a time. */
export class Neighbourhood {
  /** The weights of the role's latest objects, and of the subject's latest partners. */
  readonly objects: SparseVector;
  readonly partners: SparseVector;
  /** Each of those partners' place among them, the latest first, from 1. */
  readonly places: SparseVector;
  /** Where walks end: at the partners' partners, and at those whose names share a word. */
  readonly friends: SparseVector;
  readonly namesakes: SparseVector;
  /** The objects of the same relation for the partners, the friends and the namesakes. */
  readonly echoes: readonly SparseVector[];
  /** How many of the role's objects are of the last step. */
  current = 0;
  readonly #history: History;
  readonly #latestObjects: Latest;
  readonly #latestPartners: Latest;
  #hasWalked = false;

  constructor(history: History) {
    const vector = () => new SparseVector(history.entityCount);
    this.#history = history;
    const { triplesOfRole, tiesOfEntity, tallies, ties, depth } = history;
    const objectOf = (triple: number) => history.objectOf(triple);
    const mostObjects = (current: number) => Math.min(current + depth, MOST_CURRENT);
    this.#latestObjects = new Latest(triplesOfRole, tallies.triples, objectOf, mostObjects);
    this.#latestPartners = new Latest(
      tiesOfEntity,
      tallies.ties,
      (tie) => ties.right(tie),
      () => depth,
    );
    this.objects = vector();
    this.partners = vector();
    this.places = vector();
    this.friends = vector();
    this.namesakes = vector();
    this.echoes = [vector(), vector(), vector()];
  }

  /** Reads the objects and the partners. The rest waits for `walk`, as the baseline needs none of it. */
  moveTo(subject: number, role: number): void {
    this.#readObjects(role);
    this.#readPartners(subject);
    this.#hasWalked = false;
  }

  walk(subject: number, relation: number): void {
    if (this.#hasWalked) return;
    this.#hasWalked = true;
    const { chiefs, roles, words } = this.#history;
    const [ofPartners, ofFriends, ofNamesakes] = this.echoes;
    const { friends, namesakes } = this;
    for (const vector of [friends, namesakes, ofPartners, ofFriends, ofNamesakes]) vector.clear();

    for (let at = chiefs.partners.open(subject), end = chiefs.partners.end; at < end; at++) {
      const partner = chiefs.partners.items[at];
      const chance = chiefs.partners.shares[at];
      spread(chiefs.partners, partner, chance, friends);
      spread(chiefs.objects, roles.find(partner, relation), chance, ofPartners);
    }
    const from = words.offsets[subject];
    const to = words.offsets[subject + 1];
    let total = 0;
    for (let at = from; at < to; at++) total += words.rarities[words.words[at]] ** 2;
    for (let at = from; at < to; at++) {
      const word = words.words[at];
      spread(chiefs.bearers, word, words.rarities[word] ** 2 / total, namesakes);
    }
    this.#echo(friends, subject, relation, ofFriends);
    this.#echo(namesakes, subject, relation, ofNamesakes);
  }

  #echo(
    { items, values, size }: SparseVector,
    subject: number,
    relation: number,
    out: SparseVector,
  ) {
    const { chiefs, roles } = this.#history;
    for (let at = 0; at < size; at++) {
      const peer = items[at];
      if (peer === subject || values[peer] < LEAST_CHANCE) continue;
      spread(chiefs.objects, roles.find(peer, relation), values[peer], out);
    }
  }

  #readObjects(role: number): void {
    const [latest, objects] = [this.#latestObjects, this.objects.clear()];
    for (let at = latest.open(role, this.#history.step); at < latest.end; at++) {
      objects.add(latest.items[at], latest.weights[at]);
    }
    this.current = latest.current;
  }

  #readPartners(subject: number): void {
    const [latest, partners, places] = [
      this.#latestPartners,
      this.partners.clear(),
      this.places.clear(),
    ];
    const start = latest.open(subject, this.#history.step);
    for (let at = start; at < latest.end; at++) {
      partners.add(latest.items[at], latest.weights[at]);
      places.add(latest.items[at], at - start + 1);
    }
  }
}
