import { Observable } from "./observable.js";
import type { NamedProfile } from "./public-types.js";

/** What the embedding page has set on the element. */
export class Settings extends Observable {
  dark = false;
  captureUrl: string | null = null;
  profiles: readonly NamedProfile[] = [];

  set(changes: Partial<Pick<Settings, "dark" | "captureUrl" | "profiles">>): void {
    Object.assign(this, changes);
    this.notify();
  }
}
