/** The flags that say what the devices can do, where the profile does not or is wrong. */

import type { Command } from "commander";
import type { HardwareChoice, Trace } from "../engine/index.js";
import { parseNumber } from "./flags.js";

export interface HardwareFlags {
  peaksOf?: string;
  peakTflops?: HardwareChoice["peakTeraflops"];
  peakGbps?: number;
}

function parsePeaks(text: string): HardwareChoice["peakTeraflops"] {
  if (!text.includes("=")) return parseNumber(text);
  const pairs = text.split(",").map((pair) => pair.split("="));
  return Object.fromEntries(
    pairs.map(([precision = "", rate = ""]) => [precision.trim().toLowerCase(), parseNumber(rate)]),
  );
}

export function addHardwareFlags(command: Command): Command {
  return command
    .optionsGroup("Peak rates:")
    .option("--peaks-of <device>", "rate ops against this row of `tracelane table known_devices`")
    .option(
      "--peak-tflops <rates>",
      "of one device: one figure, or some as in fp16=989,fp32=67",
      parsePeaks,
    )
    .option("--peak-gbps <rate>", "its memory's gigabytes a second", parseNumber);
}

export async function applyHardwareFlags(trace: Trace, flags: HardwareFlags): Promise<void> {
  const { peaksOf: device, peakTflops: peakTeraflops, peakGbps: peakGigabytesPerSecond } = flags;
  await trace.setHardware({ device, peakTeraflops, peakGigabytesPerSecond });
}
