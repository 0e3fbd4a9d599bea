/** Which thread decodes which file, or which part of one. */

const MOST_THREADS = 8;
/** Of the files that helpers work on at once. Each holds about twice its file, outside the trace. */
const MOST_HELPED_BYTES = 768 << 20;
const MOST_PART_BYTES = 256 << 20;
/** What a thread decodes in the time that another takes to start. */
const START_BYTES = 24 << 20;
/** What taking a shard in costs, over decoding its file. */
const ADOPTION_SHARE = 0.1;

/** The load reads a file itself rather than wait longer for its shard than this share of that time. */
const MOST_WAIT_SHARE = 0.5;

/**
 * For each file, its thread: 0 is the load's own, which is busy with `ownBytes` first, and takes the
 * shards in the files' order. Unless `threads` is given, none starts that would not pay for itself.
 */
export function shareOut(
  sizesBytes: readonly number[],
  ownBytes: number,
  { threads, cores }: { threads?: number; cores: number },
): number[] {
  const largestBytes = sizesBytes.reduce((most, bytes) => Math.max(most, bytes), 1);
  const affordable = Math.floor(MOST_HELPED_BYTES / largestBytes);
  const wanted = threads ?? Math.min(cores, MOST_THREADS, affordable + 1);
  const helpers = Math.min(wanted - 1, sizesBytes.length);
  // Times are in the bytes that a thread decodes meanwhile.
  const freeAt = Array<number>(helpers).fill(threads === undefined ? START_BYTES : 0);
  let now = ownBytes;
  return sizesBytes.map((sizeBytes) => {
    const startAt = Math.min(...freeAt);
    const helper = freeAt.indexOf(startAt);
    const isOwn = startAt + sizeBytes - now > MOST_WAIT_SHARE * sizeBytes;
    // A caller who names the threads gets each of them used.
    if (isOwn && !(threads !== undefined && startAt === 0)) {
      now += sizeBytes;
      return 0;
    }
    freeAt[helper] = startAt + sizeBytes;
    now = Math.max(now, startAt + sizeBytes) + ADOPTION_SHARE * sizeBytes;
    return helper + 1;
  });
}

/** Where to cut one file, so that the threads end together. None for a small file. */
export function cutPlaces(
  sizeBytes: number,
  { threads, cores }: { threads?: number; cores: number },
): number[] {
  const count = threads ?? Math.min(cores, MOST_THREADS, Math.floor(sizeBytes / (2 * START_BYTES)));
  if (count < 2) return [];
  const parts =
    count * Math.ceil(sizeBytes / count / Math.min(MOST_PART_BYTES, MOST_HELPED_BYTES / count));
  const leadBytes = threads === undefined ? START_BYTES : 0;
  return Array.from({ length: parts - 1 }, (_, i) =>
    Math.round(leadBytes + ((sizeBytes - leadBytes) * (i + 1)) / parts),
  );
}
