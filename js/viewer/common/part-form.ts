import { html, type TemplateResult } from "lit";
import type { LoadOptions } from "../state/public-types.js";
import { submitted } from "../ui/component.js";

export function loadsPart({ startMs, endMs, hosts }: LoadOptions): boolean {
  return (startMs ?? endMs ?? hosts) !== undefined;
}

function timeField(label: string, name: string, empty: string, ms?: number): TemplateResult {
  return html`<label class="field"
    >${label}<input
      name=${name}
      type="number"
      min="0"
      step="any"
      placeholder=${empty}
      value=${ms ?? ""}
  /></label>`;
}

/** Asks for a time range or some hosts, and gives `options` with those in place of their own. */
export function renderPartForm(
  options: LoadOptions,
  onLoad: (options: LoadOptions) => void,
): TemplateResult {
  const onSubmit = (event: SubmitEvent): void => {
    const field = submitted(event);
    const time = (name: string) => (field(name) === "" ? undefined : Number(field(name)));
    const hosts = field("hosts") === "" ? undefined : field("hosts").split(/\s*,\s*/);
    onLoad({ ...options, state: undefined, startMs: time("startMs"), endMs: time("endMs"), hosts });
  };
  return html`<form class="stack" @submit=${onSubmit}>
    <div class="row">
      ${timeField("From (ms)", "startMs", "the start", options.startMs)}
      ${timeField("To (ms)", "endMs", "the end", options.endMs)}
    </div>
    <label class="field"
      >Hosts, with commas between<input
        name="hosts"
        placeholder="all hosts"
        value=${options.hosts?.join(", ") ?? ""}
    /></label>
    <button class="primary">Load this part</button>
  </form>`;
}
