/** Pans, zooms and scrolls the timeline with real input events, one to a frame. */

import assert from "node:assert/strict";

const FRAMES_PER_MOVE = 20;
/** Each round halves the view about four times, so that every level of detail is met. */
const ZOOM_ROUNDS = 5;

/** Runs in the page: times each turn of the wheel until its frame is drawn. */
function timeInputs() {
  /** @type {{inputToFrameMs: number[], drawn?: Promise<unknown>}} */
  const timer = { inputToFrameMs: [] };
  /** @param {WheelEvent} event */
  const onWheel = ({ timeStamp }) => {
    // A task posted during a frame's callbacks runs once that frame has been handed over.
    const { port1, port2 } = new MessageChannel();
    timer.drawn = new Promise((resolve) => (port1.onmessage = resolve)).then(() =>
      timer.inputToFrameMs.push(performance.now() - timeStamp),
    );
    requestAnimationFrame(() => port2.postMessage(null));
  };
  addEventListener("wheel", onWheel, { capture: true, passive: true });
  return timer;
}

/** @param {import("./tab.mjs").Tab} tab Gives each input's time to its frame, in ms. */
export async function exploreTimeline({ page, viewer }) {
  const { width = 0, height = 0 } = page.viewportSize() ?? {};
  const timer = await page.evaluateHandle(timeInputs);
  await page.mouse.move(width / 2, height / 2);
  /** @type {(deltaX: number, deltaY: number) => Promise<void>} */
  const turn = async (deltaX, deltaY) => {
    for (let i = 0; i < FRAMES_PER_MOVE; i++) {
      await page.mouse.wheel(deltaX, deltaY);
      await timer.evaluate(({ drawn }) => drawn);
    }
  };
  /** @param {number} deltaY */
  const zoom = async (deltaY) => {
    await page.keyboard.down("Control");
    await turn(0, deltaY);
    await page.keyboard.up("Control");
  };
  const spanMs = () => viewer.evaluate(({ range }) => (range ? range.endMs - range.startMs : NaN));

  const wholeMs = await spanMs();
  for (let round = 0; round < ZOOM_ROUNDS; round++) {
    await zoom(-12);
    await turn(round % 2 === 0 ? 100 : -100, 0);
    await turn(0, round % 2 === 0 ? 20 : -20);
  }
  assert.ok((await spanMs()) < wholeMs / 1e5, "the view did not zoom");
  for (let round = 0; round < ZOOM_ROUNDS; round++) await zoom(12);
  return timer.evaluate(({ inputToFrameMs }) => inputToFrameMs);
}
