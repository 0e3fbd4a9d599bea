import type { Step, StepAttribute } from "../../engine/analysis-types.js";
import { formatCount, formatDuration } from "./format.js";

const ATTRIBUTE_NOUNS: Record<StepAttribute, string> = {
  requests: "request",
  tokens: "token",
  prefillRequests: "prefill request",
  prefillTokens: "prefill token",
  decodeRequests: "decode request",
  decodeTokens: "decode token",
};

/** A step's length, its kind where its name does not say it, and its size. */
export function describeStep({ name, kind, durationMs, attributes, inferred }: Step): string {
  const facts = [formatDuration(durationMs)];
  if (!name.toLowerCase().includes(kind.toLowerCase())) facts.push(kind);
  for (const attribute of Object.keys(ATTRIBUTE_NOUNS) as StepAttribute[]) {
    const count = attributes[attribute];
    if (count) facts.push(formatCount(count, ATTRIBUTE_NOUNS[attribute]));
  }
  if (inferred) facts.push("inferred from what repeats");
  return facts.join(" · ");
}
