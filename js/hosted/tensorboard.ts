/** The module of a TensorBoard plugin: the logdir's runs, and the viewer. */

import { html, nothing, render as show } from "lit";
import { messageOf } from "../engine/errors.js";
import { createKernelViewer } from "./kernel-viewer.js";

interface Run {
  name: string;
  hosts: string[];
}

const STYLE = `
  html, body { height: 100%; margin: 0; }
  body { display: flex; flex-direction: column; font: 14px system-ui, sans-serif; background: Canvas; color: CanvasText; }
  nav { display: flex; gap: 12px; align-items: center; padding: 8px 12px; }
  nav select, nav button { font: inherit; padding: 4px 8px; }
  article { max-width: 46em; margin: 2em auto; padding: 0 1em; line-height: 1.5; }
  pre { padding: 1em; overflow: auto; background: #8882; border-radius: 6px; }
  trace-lane { flex: 1; min-height: 0; height: auto; }
  trace-lane[hidden] { display: none; }`;

const RECIPES = `# PyTorch
handler = torch.profiler.tensorboard_trace_handler(logdir)
with torch.profiler.profile(on_trace_ready=handler) as profiler:
    for batch in a_few_batches:
        train_step(batch)
        profiler.step()

# JAX
with jax.profiler.trace(logdir):
    train_a_few_steps()

# TensorFlow
with tf.profiler.experimental.Profile(logdir):
    train_a_few_steps()`;

async function ask(path: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(path, { ...init, cache: "no-store" });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

export function render(): void {
  const viewer = createKernelViewer(async (message) => {
    const headers = { "Content-Type": "application/json" };
    const init = { method: "POST", headers, body: JSON.stringify(message) };
    return (await ask("./engine", init)).arrayBuffer();
  });
  let chosen: string | undefined;
  const choose = (name: string) => void viewer.load((chosen = name), { title: name || "Profile" });

  function paint(runs: Run[], failure?: string): void {
    const onChange = ({ target }: Event) => choose((target as HTMLSelectElement).value);
    const options = runs.map(
      ({ name, hosts }) =>
        html`<option value=${name} ?selected=${name === chosen}>
          ${name || "."} (${hosts.length === 1 ? hosts[0] : `${hosts.length} hosts`})
        </option>`,
    );
    const advice = html`<article>
      <h2>This logdir has no profile yet</h2>
      <p>Record a few steps into it, and then press Refresh.</p>
      <pre>${RECIPES}</pre>
    </article>`;
    viewer.hidden = runs.length === 0;
    show(
      html`<style>
          ${STYLE}
        </style>
        <nav>
          ${
            runs.length > 0
              ? html`<label
                  >Run
                  <select @change=${onChange}>
                    ${options}
                  </select></label
                >`
              : nothing
          }
          <button @click=${() => void refresh()}>Refresh</button>
          ${failure ? html`<span role="alert">${failure}</span>` : nothing}
        </nav>
        ${runs.length > 0 || failure ? nothing : advice}${viewer}`,
      document.body,
    );
  }

  async function refresh(): Promise<void> {
    try {
      const runs = (await (await ask("./runs")).json()) as Run[];
      viewer.profiles = runs.map(({ name }) => ({ title: name || ".", source: name }));
      paint(runs);
      if (chosen === undefined && runs[0]) choose(runs[0].name);
    } catch (error) {
      paint([], `The runs could not be listed: ${messageOf(error)}`);
    }
  }
  document.documentElement.style.colorScheme = "light dark";
  void refresh();
}
