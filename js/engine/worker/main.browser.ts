import { readFailure } from "../errors.js";
import { blobFeed } from "../input/feed.js";
import type { ToWorker } from "../protocol.js";
import { createDispatcher } from "./dispatcher.js";
import { INFLATER_NAME, serveAsInflater } from "./inflate/inflate.browser.js";
import { feedChunks } from "./pass.js";

/** A message, since a timer would wait 4 ms, and far longer in a hidden tab. */
function nextTurn(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  const turn = new Promise((resolve) => (port1.onmessage = resolve));
  port2.postMessage(null);
  return turn.finally(() => port1.close());
}

const dispatch = createDispatcher({
  nextTurn,
  post: (message, transfer = []) => postMessage(message, { transfer }),
  feedDirectly(pass) {
    const feed = blobFeed(pass.file.direct as Blob);
    return feedChunks(pass, async (request) => {
      try {
        return await feed.read(request);
      } catch (cause) {
        throw readFailure(pass.file.path, cause);
      }
    });
  },
});

if (self.name === INFLATER_NAME) void serveAsInflater();
else addEventListener("message", ({ data }: MessageEvent<ToWorker>) => dispatch(data));
