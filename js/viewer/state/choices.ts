import { Observable } from "./observable.js";
import type { Page } from "./public-types.js";

/** Begins with the page that it belongs to. */
export type ChoiceKey = `${Page}.${string}`;

/** What the user has chosen on the pages: tabs, and the order and filter of tables. It outlives their elements. */
export class Choices extends Observable {
  /** How far each table is scrolled. This is in no link. */
  readonly scrollTops = new Map<ChoiceKey, number>();
  readonly #values = new Map<string, string>();

  /** Empty until something is chosen. */
  get(key: ChoiceKey): string {
    return this.#values.get(key) ?? "";
  }

  set(key: ChoiceKey, value: string): void {
    if (value === "") this.#values.delete(key);
    else this.#values.set(key, value);
    this.notify();
  }

  ofPage(page: Page): Record<string, string> {
    return Object.fromEntries([...this.#values].filter(([key]) => key.startsWith(`${page}.`)));
  }

  replacePage(page: Page, values: Record<string, string>): void {
    for (const key of Object.keys(this.ofPage(page))) this.#values.delete(key);
    for (const [key, value] of Object.entries(values)) this.#values.set(key, value);
    this.notify();
  }
}
