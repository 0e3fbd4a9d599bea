import { html, render } from "lit";
import type { TraceLaneElement } from "tracelane/viewer";
import { byId } from "./dom.js";
import { offerForComparison, openRemote } from "./remote-profile.js";

const SAMPLES = [
  {
    folder: "jax-mlp-train",
    title: "JAX training",
    about: "Twenty steps of an MLP. One of them stops to save a checkpoint.",
  },
  {
    folder: "jax-two-hosts",
    title: "JAX on two hosts",
    about: "One host is late with a batch, and the other waits for it.",
    hosts: 2,
  },
  {
    folder: "jax-python-tracer",
    title: "JAX with Python calls",
    about: "Deep call stacks, and a step that compiles again.",
  },
  {
    folder: "tf-keras-input-bound",
    title: "Keras, input-bound",
    about: "A serial tf.data map keeps the model waiting.",
  },
  {
    folder: "tf-keras-compute-bound",
    title: "Keras, compute-bound",
    about: "Convolutions, with every allocation recorded.",
  },
  {
    folder: "tf-no-step-markers",
    title: "Keras, no step markers",
    about: "Its steps are found from what repeats.",
  },
].map(({ folder, hosts = 1, ...sample }) => ({
  ...sample,
  urls: Array.from({ length: hosts }, (_, host) => `samples/${folder}/host${host}.xplane.pb`),
}));

export function showSamples(viewer: TraceLaneElement): void {
  offerForComparison(viewer, SAMPLES);
  const cards = SAMPLES.map(
    (sample) =>
      html`<li>
        <button @click=${() => openRemote(viewer, sample)}>
          <b>${sample.title}</b><span>${sample.about}</span>
        </button>
      </li>`,
  );
  render(cards, byId("samples"));
}
