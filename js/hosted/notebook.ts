/** The module of an anywidget. */

import type { ViewState } from "../viewer/index.js";
import { createKernelViewer } from "./kernel-viewer.js";

interface Model {
  get(name: "title"): string;
  get(name: "height_pixels"): number;
  get(name: "state"): ViewState;
  set(name: "state", value: ViewState): void;
  save_changes(): void;
  send(content: object): void;
  on(event: "msg:custom", listener: Listener): void;
  off(event: "msg:custom", listener: Listener): void;
}
type Listener = (content: { replyTo: string }, buffers?: DataView<ArrayBuffer>[]) => void;

const STATE_DELAY_MS = 300;

function render({ model, el }: { model: Model; el: HTMLElement }): () => void {
  // Every view of a widget hears the replies to all of them.
  const waiting = new Map<string, (bytes: ArrayBuffer) => void>();
  const receive: Listener = ({ replyTo }, [view = new DataView(new ArrayBuffer(0))] = []) => {
    waiting.get(replyTo)?.(view.buffer.slice(view.byteOffset, view.byteOffset + view.byteLength));
    waiting.delete(replyTo);
  };
  model.on("msg:custom", receive);
  const viewer = createKernelViewer(
    (message) =>
      new Promise((resolve) => {
        const replyTo = crypto.getRandomValues(new BigUint64Array(1)).join();
        waiting.set(replyTo, resolve);
        model.send({ replyTo, message });
      }),
  );
  viewer.style.height = `${model.get("height_pixels")}px`;
  const isLight = document.body.dataset.jpThemeLight;
  if (isLight !== undefined) viewer.theme = isLight === "true" ? "light" : "dark";
  // Else JupyterLab takes the viewer's keys for its own commands.
  el.dataset.lmSuppressShortcuts = "true";

  let timer: ReturnType<typeof setTimeout> | undefined;
  viewer.addEventListener("statechange", () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (!viewer.trace) return;
      model.set("state", viewer.state);
      model.save_changes();
    }, STATE_DELAY_MS);
  });
  el.append(viewer);
  // The kernel's hosts have been moved already.
  const state = { ...model.get("state"), clocks: undefined };
  void viewer.load("notebook", { title: model.get("title"), state });
  return () => model.off("msg:custom", receive);
}

export default { render };
