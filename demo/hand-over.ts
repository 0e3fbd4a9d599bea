/** Takes a profile from the page that opened or framed this one, by the messages that Perfetto's UI takes. */

import type { TraceLaneElement } from "tracelane/viewer";
import { byId, preferences } from "./dom.js";

interface HandOver {
  buffer?: unknown;
  title?: unknown;
  fileName?: unknown;
  keepApiOpen?: unknown;
  /** Seconds on the trace's own clock. */
  timeStart?: unknown;
  timeEnd?: unknown;
  viewPercentage?: unknown;
}

async function isWelcome(origin: string): Promise<boolean> {
  // All sandboxed frames and local files share the origin "null", so none can be remembered.
  const preference = origin === "null" ? null : `trusts ${origin}`;
  if (preference && (origin === location.origin || preferences.get(preference))) return true;
  const dialog = byId<HTMLDialogElement>("consent");
  if (dialog.open) return false;
  byId("consent-origin").textContent = preference ? origin : "A page with no address";
  dialog.returnValue = "no";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  if (preference && dialog.returnValue === "always") preferences.set(preference, "yes");
  return dialog.returnValue !== "no";
}

function moveView(
  viewer: TraceLaneElement,
  { timeStart, timeEnd, viewPercentage }: HandOver,
): void {
  const host = viewer.trace?.info.hosts[0];
  if (!host || typeof timeStart !== "number" || typeof timeEnd !== "number") return;
  const toMs = (seconds: number): number =>
    (seconds - host.fileStartSeconds) * 1000 + host.offsetMs;
  const [startMs, endMs] = [toMs(timeStart), toMs(timeEnd)];
  const share =
    typeof viewPercentage === "number" && viewPercentage > 0 && viewPercentage <= 1
      ? viewPercentage
      : 0.5;
  const marginMs = ((endMs - startMs) * (1 / share - 1)) / 2;
  viewer.showRange({ startMs: startMs - marginMs, endMs: endMs + marginMs });
}

export function acceptHandOver(viewer: TraceLaneElement): void {
  let takesProfiles = true;
  let loaded: Promise<unknown> = Promise.resolve();

  async function receive(
    handOver: HandOver,
    buffer: ArrayBuffer,
    origin: string,
    reply: (message: unknown) => void,
  ): Promise<void> {
    const fail = (code: string | null, message: string): void =>
      reply({ tracelane: { status: "failed", code, message } });
    if (!(await isWelcome(origin)))
      return fail("declined", "The user declined to open the profile.");
    takesProfiles = handOver.keepApiOpen === true;
    const title = [handOver.title, handOver.fileName].find((text) => typeof text === "string");
    let failure = { code: "cancelled" as string | null, message: "The load was cancelled." };
    const listening = new AbortController();
    viewer.addEventListener("error", ({ detail }) => (failure = detail), {
      signal: listening.signal,
    });
    const trace = await viewer.load(buffer, { title });
    listening.abort();
    if (trace)
      reply({
        tracelane: {
          status: "loaded",
          events: trace.info.events,
          durationMs: trace.info.durationMs,
        },
      });
    else fail(failure.code, failure.message);
  }

  addEventListener("message", ({ data, source, origin }: MessageEvent<unknown>) => {
    if (!source || source === window || (source !== window.parent && source !== window.opener))
      return;
    const reply = (message: unknown): void =>
      (source as Window).postMessage(message, origin === "null" ? "*" : origin);
    if (data === "PING") return reply("PONG");
    const handOver =
      data instanceof ArrayBuffer
        ? { buffer: data }
        : (data as { perfetto?: HandOver } | null)?.perfetto;
    if (!handOver) return;
    if (!(handOver.buffer instanceof ArrayBuffer))
      void loaded.then(() => moveView(viewer, handOver));
    else if (takesProfiles) loaded = receive(handOver, handOver.buffer, origin, reply);
  });
}
