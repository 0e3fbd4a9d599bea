/** The fields of the capture dialog, and the options that they stand for. */

import { html, type TemplateResult } from "lit";
import { parseSetting, type Settings } from "../../capture/settings.js";
import type { CaptureRequest } from "../state/capture-session.js";

const HOST_LEVELS = ["Off", "Annotations", "Also costly ops", "All ops"];

function numberField(label: string, name: string, value: number, min: number): TemplateResult {
  return html`<label class="field"
    >${label}<input name=${name} type="number" min=${min} required value=${value}
  /></label>`;
}

function checkbox(label: string, name: string, checked: boolean): TemplateResult {
  return html`<label class="row"
    ><input type="checkbox" name=${name} ?checked=${checked} />${label}</label
  >`;
}

export function renderCaptureFields(options: CaptureRequest): TemplateResult {
  const { targets, durationMs = 2000, delayMs = 0, attempts = 3, hostTracerLevel = 2 } = options;
  return html`<p class="muted">
      The job must run a profiler server: <code>jax.profiler.start_server(9999)</code> or
      <code>tf.profiler.experimental.server.start(9999)</code>.
    </p>
    <div class="row">
      <label class="field addresses"
        >Addresses, with commas between<input
          name="targets"
          required
          autofocus
          spellcheck="false"
          placeholder="localhost:9999"
          value=${targets.join(", ")}
      /></label>
      ${numberField("Duration (ms)", "durationMs", durationMs, 1)}
    </div>
    <details>
      <summary>More options</summary>
      <div class="stack">
        <div class="row">
          <label class="field"
            >Host tracing<select name="hostTracerLevel">
              ${HOST_LEVELS.map((title, level) => html`<option value=${level} ?selected=${level === hostTracerLevel}>${title}</option>`)}
            </select></label
          >
          ${numberField("Delay (ms)", "delayMs", delayMs, 0)}
          ${numberField("Attempts", "attempts", attempts, 1)}
        </div>
        <div class="switches">
          ${checkbox("Device events", "device", options.deviceTracerLevel !== 0)}
          ${checkbox("Every Python call", "python", options.pythonTracerLevel === 1)}
          ${checkbox("tf.data ops", "datasetOps", options.datasetOps !== false)}
          ${checkbox("HLO protos", "hloProtos", options.hloProtos !== false)}
        </div>
        <div class="switches">
          ${checkbox("Record until stopped", "continuous", options.continuous === true)}
          ${numberField("Snapshot every (ms; 0 for none)", "snapshotEveryMs", options.snapshotEveryMs ?? 0, 0)}
        </div>
        <label class="field"
          >Backend settings, as KEY=VALUE with spaces between<input
            name="settings"
            spellcheck="false"
            pattern="\\s*([^\\s=]+=\\S*\\s*)*"
            placeholder="tpu_trace_mode=TRACE_COMPUTE_AND_SYNC"
            value=${Object.entries(options.advancedConfiguration ?? {})
              .map((pair) => pair.join("="))
              .join(" ")}
        /></label>
        <label class="field"
          >Workers of a Cloud TPU master, with commas between<input
            name="workers"
            spellcheck="false"
            value=${options.workers?.join(", ") ?? ""}
        /></label>
      </div>
    </details>`;
}

export function readCaptureFields(field: (name: string) => string): CaptureRequest {
  const list = (name: string): string[] => field(name).match(/[^\s,]+/g) ?? [];
  const workers = list("workers");
  const snapshotEveryMs = Number(field("snapshotEveryMs")) || undefined;
  const isContinuous = field("continuous") !== "" || snapshotEveryMs !== undefined;
  const settings = field("settings")
    .match(/\S+/g)
    ?.reduce<Settings>((all, text) => ({ ...all, ...parseSetting(text) }), {});
  return {
    targets: list("targets"),
    ...(isContinuous
      ? { continuous: true, snapshotEveryMs }
      : { durationMs: Number(field("durationMs")) }),
    advancedConfiguration: settings,
    delayMs: Number(field("delayMs")),
    attempts: Number(field("attempts")),
    hostTracerLevel: Number(field("hostTracerLevel")),
    deviceTracerLevel: field("device") === "" ? 0 : 1,
    pythonTracerLevel: field("python") === "" ? 0 : 1,
    datasetOps: field("datasetOps") !== "",
    hloProtos: field("hloProtos") !== "",
    ...(workers.length > 0 && { workers }),
  };
}
