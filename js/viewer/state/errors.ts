import { TracelaneError } from "../../engine/errors.js";

/** The stable code of an error from the engine or the capture client. */
export function errorCode(error: unknown): string | null {
  return error instanceof TracelaneError ? error.code : null;
}

/** Whether a call failed only because nobody wants its answer any more. */
export function isAbandoned(error: unknown): boolean {
  return errorCode(error) === "closed" || errorCode(error) === "cancelled";
}
