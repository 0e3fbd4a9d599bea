/** Lets the user say what the devices can do, where the profile does not or is wrong. */

import { html, type TemplateResult } from "lit";
import type { HardwareChoice } from "../../../engine/owner-types.js";
import type { Workspace } from "../../state/workspace.js";

function choiceOf(form: HTMLFormElement): HardwareChoice {
  const data = new FormData(form);
  const text = (name: string): string => (data.get(name) as string).trim();
  const rate = (name: string): number | undefined => (text(name) ? Number(text(name)) : undefined);
  return {
    device: text("device") || undefined,
    peakTeraflops: rate("teraflops"),
    peakGigabytesPerSecond: rate("gigabytes"),
  };
}

function rateField(label: string, name: string, value: unknown): TemplateResult {
  const text = typeof value === "number" ? String(value) : "";
  return html`<label class="row muted"
    >${label}<input name=${name} type="number" min="0" step="any" value=${text}
  /></label>`;
}

export function hardwareForm(workspace: Workspace): TemplateResult {
  const { device, peakTeraflops, peakGigabytesPerSecond } = workspace.hardware;
  const onSubmit = (event: SubmitEvent): void => {
    event.preventDefault();
    workspace.run(workspace.setHardware(choiceOf(event.target as HTMLFormElement)));
  };
  const isChosen = (device ?? peakTeraflops ?? peakGigabytesPerSecond) !== undefined;
  return html`<details class="hardware-form" ?open=${isChosen}>
    <summary class="muted">Rate against other peaks</summary>
    <form class="row wrap" @submit=${onSubmit}>
      <label class="row muted"
        >Known device<input
          name="device"
          type="text"
          placeholder="as recorded"
          value=${device ?? ""}
      /></label>
      ${rateField("TFLOP/s", "teraflops", peakTeraflops)}
      ${rateField("Memory GB/s", "gigabytes", peakGigabytesPerSecond)}
      <button>Apply</button>
    </form>
  </details>`;
}
