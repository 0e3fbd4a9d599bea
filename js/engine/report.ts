/** One HTML file: the findings, and the viewer with the profile. */

import type { Assets, Report, ReportOptions, Trace } from "./api.js";
import type { ParametersOf, ReplyOf } from "./calls.js";
import { messageOf, TracelaneError } from "./errors.js";
import { platform } from "./platform.browser.js";

/** Where the built template takes a report's own part. */
const MARKER = "<!--report-->";
/** A multiple of three, so that each piece is base64 by itself. */
const PIECE_BYTES = 3 << 18;

async function readTemplate(source: Assets["report"]): Promise<string> {
  try {
    const text = await (typeof source === "function" ? source() : platform.readReport(source));
    if (!text.includes(MARKER)) throw new Error("it is another page");
    return text;
  } catch (cause) {
    const advice =
      "If report.html is served from elsewhere, say where with the option assets.report.";
    const message = `The report's template did not load (${messageOf(cause)}). ${advice}`;
    throw new TracelaneError("engine-unavailable", message, { cause });
  }
}

async function profileElements(profile: Blob): Promise<Blob[]> {
  const elements = [];
  for (let at = 0; at < profile.size; at += PIECE_BYTES) {
    const text = await platform.base64Of(profile.slice(at, at + PIECE_BYTES));
    elements.push(new Blob([`\n<script type="text/plain" class="profile">${text}</script>`]));
  }
  return elements;
}

export async function makeReport(
  trace: Trace,
  describe: (parameters: ParametersOf<"report">) => Promise<ReplyOf<"report">>,
  { title, state, signal, ...scope }: ReportOptions,
  assets?: Assets,
): Promise<Report> {
  const { run, hosts } = trace.info;
  const [template, { html, contents, format }] = await Promise.all([
    readTemplate(assets?.report),
    describe({ ...scope, state, title: title ?? (run || hosts[0]!.name) }),
  ]);
  const profile = await new Response(trace.export({ ...scope, format, gzip: true, signal })).blob();
  const at = template.indexOf(MARKER);
  const parts = [html, ...(await profileElements(profile))];
  const file = [template.slice(0, at), ...parts, template.slice(at + MARKER.length)];
  return { contents, file: new Blob(file, { type: "text/html" }) };
}
