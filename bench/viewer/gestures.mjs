/** Pans, zooms and scrolls the timeline with real input events, one to a frame. */

const FRAMES_PER_MOVE = 20;
/** Each round halves the view about four times, so that every level of detail is met. */
const ZOOM_ROUNDS = 5;

/** Runs in the page: times each turn of the wheel until its frame is drawn. */
function timeInputs() {
  window.inputToFrameMs = [];
  const onWheel = ({ timeStamp }) => {
    // A task posted during a frame's callbacks runs once that frame has been handed over.
    const { port1, port2 } = new MessageChannel();
    window.frameDrawn = new Promise((resolve) => (port1.onmessage = resolve)).then(() =>
      window.inputToFrameMs.push(performance.now() - timeStamp),
    );
    requestAnimationFrame(() => port2.postMessage(null));
  };
  addEventListener("wheel", onWheel, { capture: true, passive: true });
}

/** Gives each input's time to its frame in ms, and the shortest span that was on screen. */
export async function exploreTimeline(page) {
  const box = await page.getByRole("application", { name: /^Timeline/ }).boundingBox();
  await page.evaluate(timeInputs);
  await page.mouse.move(box.x + box.width * 0.45, box.y + box.height / 2);
  const turn = async (deltaX, deltaY) => {
    for (let i = 0; i < FRAMES_PER_MOVE; i++) {
      await page.mouse.wheel(deltaX, deltaY);
      await page.evaluate(() => window.frameDrawn);
    }
  };
  const zoom = async (deltaY) => {
    await page.keyboard.down("Control");
    await turn(0, deltaY);
    await page.keyboard.up("Control");
  };
  for (let round = 0; round < ZOOM_ROUNDS; round++) {
    await zoom(-12);
    await turn(round % 2 === 0 ? 100 : -100, 0);
    await turn(0, round % 2 === 0 ? 20 : -20);
  }
  const { startMs, endMs } = await page.locator("trace-lane").evaluate(({ range }) => range);
  for (let round = 0; round < ZOOM_ROUNDS; round++) await zoom(12);
  const inputToFrameMs = await page.evaluate(() => window.inputToFrameMs);
  return { inputToFrameMs, shortestSpanMs: endMs - startMs };
}
