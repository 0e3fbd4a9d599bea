import { html, type TemplateResult } from "lit";
import { abbreviate } from "./format.js";

/** A name up to this long is taken to fit. */
const SHORT_LENGTH = 20;
const TAIL_LENGTH = 8;

/** A name that loses its middle where it does not fit: those of runs, processes and threads differ at the end. */
export function clipMiddle(text: string): TemplateResult {
  if (text.length <= SHORT_LENGTH)
    return html`<span class="clip-middle"><span class="clip">${text}</span></span>`;
  const tail =
    /\([^()]{1,16}\)$/.exec(text)?.[0] ??
    [...text.slice(-2 * TAIL_LENGTH)].slice(-TAIL_LENGTH).join("");
  const head = abbreviate(text.slice(0, -tail.length));
  return html`<span class="clip-middle"
    ><span class="clip">${head}</span><span>${tail}</span></span
  >`;
}
