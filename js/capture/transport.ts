/** Requests to the proxy, with its refusals turned into errors. */

import { TracelaneError } from "../engine/errors.js";
import type { CaptureFailure } from "./types.js";

export interface Call {
  /** Makes it a POST. */
  body?: object;
  signal?: AbortSignal;
}

export function describeFailure({ message, advice }: CaptureFailure): string {
  return [message, advice].filter(Boolean).join("\n");
}

export class Transport {
  readonly #base: string;
  readonly #token: string | undefined;

  constructor(baseUrl: string | URL, token?: string) {
    this.#base = String(baseUrl).replace(/\/?$/, "/v1/");
    this.#token = token;
  }

  json<T>(path: string, call?: Call): Promise<T> {
    return this.read(path, call, (response) => response.json() as Promise<T>);
  }

  async read<T>(
    path: string,
    { body, signal }: Call = {},
    readBody: (response: Response) => Promise<T>,
  ): Promise<T> {
    const headers = new Headers(body && { "Content-Type": "application/json" });
    if (this.#token) headers.set("Authorization", `Bearer ${this.#token}`);
    try {
      const response = await fetch(this.#base + path, {
        method: body ? "POST" : "GET",
        body: body && JSON.stringify(body),
        headers,
        signal,
      });
      if (!response.ok) throw await this.#refusal(response);
      return await readBody(response);
    } catch (error) {
      if (error instanceof TracelaneError) throw error;
      if (signal?.aborted) throw new TracelaneError("cancelled", "The request was cancelled.");
      throw this.#unreachable(error instanceof Error ? error.message : String(error));
    }
  }

  async #refusal(response: Response): Promise<TracelaneError> {
    const answer = (await response.json().catch(() => null)) as { error?: CaptureFailure } | null;
    return answer?.error?.code
      ? new TracelaneError(answer.error.code, describeFailure(answer.error))
      : this.#unreachable(`HTTP status ${response.status}`);
  }

  #unreachable(cause: string): TracelaneError {
    return new TracelaneError(
      "proxy-unreachable",
      `No capture proxy answers at ${this.#base} (${cause}).\n` +
        "Check that tracelane serve or tracelane-proxy still runs there.",
    );
  }
}
