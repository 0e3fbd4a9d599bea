import type { CaptureOptions } from "./types.js";

export type Settings = NonNullable<CaptureOptions["advancedConfiguration"]>;

/** A backend's setting from `KEY=VALUE`. Null for any other text. */
export function parseSetting(text: string): Settings | null {
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (key === undefined || value === undefined) return null;
  if (value === "true" || value === "false") return { [key]: value === "true" };
  return { [key]: /^-?\d{1,15}$/.test(value) ? Number(value) : value };
}
