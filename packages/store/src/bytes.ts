/** Node reads, writes and hashes at most 2 GiB in a call. */
const PIECE_BYTES = 2 ** 24;

/** An array's own bytes, as views of at most 16 MiB. */
export function* piecesOf({
  buffer,
  byteOffset,
  byteLength,
}: ArrayBufferView): Generator<Uint8Array> {
  for (let done = 0; done < byteLength; done += PIECE_BYTES) {
    yield new Uint8Array(buffer, byteOffset + done, Math.min(PIECE_BYTES, byteLength - done));
  }
}
