/** `tracelane/viewer`: defines `<trace-lane>` in a browser, and does nothing elsewhere. */

import { TraceLaneElement } from "./element.js";

export { TraceLaneElement };
export type { TraceLaneEventMap } from "./element.js";
export { DRAWER_TABS, PAGES } from "./state/public-types.js";
export type {
  ClockChange,
  DrawerTab,
  LoadOptions,
  Mark,
  NamedProfile,
  Page,
  Selection,
  ThemeName,
  ViewState,
} from "./state/public-types.js";

declare global {
  interface HTMLElementTagNameMap {
    "trace-lane": TraceLaneElement;
  }
}

if (typeof customElements !== "undefined" && !customElements.get("trace-lane")) {
  customElements.define("trace-lane", TraceLaneElement);
}
