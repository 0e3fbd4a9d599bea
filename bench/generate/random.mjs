/**
 * Numbers in [0, 1) that repeat for a seed.
 * @param {number} seed
 */
export function seededRandom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (Math.imul(state, 0x2c9277b5) >>> 0) / 2 ** 32;
  };
}
