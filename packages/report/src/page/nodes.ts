import type { PackedData } from './packed-data.ts';

export interface Nodes extends Pick<PackedData, 'isTimeline' | 'periods' | 'map'> {
  readonly ids: readonly string[];
  readonly home: Int32Array;
  readonly eventCounts: Int32Array;
  readonly confidence?: Uint8Array;
  readonly offsets: Int16Array;
  readonly paths: Int32Array;
}

function unpack(packed: string): Response {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip')));
}

export async function unpackNodes(data: PackedData): Promise<Nodes> {
  const bytesOf = (packed: string) => unpack(packed).arrayBuffer();
  return {
    ...data,
    ids: await unpack(data.ids).json(),
    home: new Int32Array(await bytesOf(data.home)),
    eventCounts: new Int32Array(await bytesOf(data.eventCounts)),
    confidence: data.confidence ? new Uint8Array(await bytesOf(data.confidence)) : undefined,
    offsets: new Int16Array(await bytesOf(data.map.offsets)),
    paths: new Int32Array(await bytesOf(data.paths)),
  };
}

export const pathOf = ({ paths, periods }: Nodes, node: number): Int32Array =>
  paths.subarray(node * periods.length, (node + 1) * periods.length);
