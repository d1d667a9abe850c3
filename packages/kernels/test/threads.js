import { isMainThread } from 'node:worker_threads';
import { Arena, defineTask, Job } from '@driftgraph/kernels';

const CHUNKS = 30;
const mark = defineTask(import.meta.url, 'mark', ({ counts, seen }, thread) => (chunk, [fail]) => {
  if (fail && thread > 0) throw new Error('in a worker');
  Atomics.wait(counts, CHUNKS, 0, 1);
  counts[chunk]++;
  seen[thread] = 1;
});

if (isMainThread) {
  const arena = new Arena();
  // Addresses past 2 GiB are negative as 32-bit integers.
  arena.float32(2 ** 29 + 1);
  const [counts, seen] = [arena.int32(CHUNKS + 1), arena.int32(4)];
  const job = new Job(mark({ counts, seen }), 3);
  let runs = 0;
  for (; runs < 1000 && seen.subarray(0, 3).includes(0); runs++) job.run(CHUNKS, 0);
  const eachOnce = counts.subarray(0, CHUNKS).every((count) => count === runs);
  let error;
  try {
    for (let run = 0; run < 1000; run++) job.run(CHUNKS, 1);
  } catch ({ message }) {
    error = message;
  }
  console.log(JSON.stringify({ threads: [0, 1, 2, 3].filter((t) => seen[t]), eachOnce, error }));
}
