export interface TracelaneErrorDetails {
  file?: string | null;
  offset?: number | null;
  cause?: unknown;
}

/** Every failure that Tracelane reports. Match on `code`: messages may be reworded. */
export class TracelaneError extends Error {
  override readonly name = "TracelaneError";
  readonly code: string;
  /** The file at fault and the byte offset in it (after decompression), where known. */
  readonly file: string | null;
  readonly offset: number | null;

  constructor(code: string, message: string, details: TracelaneErrorDetails = {}) {
    super(message, details.cause === undefined ? {} : { cause: details.cause });
    this.code = code;
    this.file = details.file ?? null;
    this.offset = details.offset ?? null;
  }
}

/** @internal */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** @internal */
export function readFailure(file: string, cause: unknown): TracelaneError {
  if (cause instanceof TracelaneError) return cause;
  const message = `Could not read ${file || "the source"}: ${messageOf(cause)}`;
  return new TracelaneError("read-failed", message, { file: file || null, cause });
}
