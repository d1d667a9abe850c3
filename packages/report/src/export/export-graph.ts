import { checkChoice } from '@driftgraph/core';
import type { Clustering } from '../report.ts';
import { gexfLines } from './gexf.ts';
import { graphmlLines } from './graphml.ts';
import { networkOf } from './network.ts';

export type GraphFormat = 'gexf' | 'graphml';

const WRITERS = { gexf: gexfLines, graphml: graphmlLines };
const PIECE_LENGTH = 2 ** 18;

function* inPieces(lines: Iterable<string>): Generator<string> {
  let piece = '';
  for (const line of lines) {
    piece += `${line}\n`;
    if (piece.length < PIECE_LENGTH) continue;
    yield piece;
    piece = '';
  }
  yield piece;
}

/**
 * The graph with its communities as XML, in pieces, as a large one would not fit in a string.
 *
 * @example await writeFile('calls.gexf', exportGraph({ graph, result: model }, 'gexf'))
 */
export function exportGraph(clustering: Clustering, format: GraphFormat): Iterable<string> {
  checkChoice('format', format, Object.keys(WRITERS));
  return inPieces(WRITERS[format](networkOf(clustering)));
}
