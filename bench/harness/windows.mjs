import { seededRandom } from "../generate/random.mjs";

export const ROWS = 60;
export const PIXELS = 2000;

/**
 * Windows at random places, whose widths spread evenly in ratio from the whole trace down to a
 * ten-thousandth of it. No two share a view.
 * @type {(durationMs: number, count: number) => {startMs: number, endMs: number}[]}
 */
export function randomWindows(durationMs, count) {
  const random = seededRandom(1);
  return Array.from({ length: count }, () => {
    const widthMs = durationMs * 1e-4 ** random();
    const startMs = random() * (durationMs - widthMs);
    return { startMs, endMs: startMs + widthMs };
  });
}
