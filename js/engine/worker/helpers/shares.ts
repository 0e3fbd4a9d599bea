/** Which thread decodes which file. */

/** Each thread holds a shard or two outside the trace's own memory. */
const MOST_THREADS = 8;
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
  const helpers = Math.min((threads ?? Math.min(cores, MOST_THREADS)) - 1, sizesBytes.length);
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
