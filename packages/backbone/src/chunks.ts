/** A batch is cut into chunks of this many samples, whatever the number of threads. */
export const CHUNK_SIZE = 32;

export const countChunks = (samples: number): number => Math.ceil(samples / CHUNK_SIZE);
