import { TracelaneError } from "../../engine/errors.js";

/** The stable code of an error from the engine or the capture client. */
export function errorCode(error: unknown): string | null {
  return error instanceof TracelaneError ? error.code : null;
}
