/** The prediction that is asked for. It is one of a page's choices, and so is in its link. */

import type { Freed, Scale, WhatIfOptions } from "../../engine/path-types.js";
import type { Workspace } from "./workspace.js";

export interface WhatIfRequest extends WhatIfOptions {
  scale?: readonly Scale[];
  free?: readonly Freed[];
}

/** Opens the dialog, or with null closes it. */
export function askWhatIf({ choices, page }: Workspace, request: WhatIfRequest | null): void {
  choices.set(`${page}.whatIf`, request ? JSON.stringify(request) : "");
}

/** A link may hold anything, and the engine checks the rest. */
export function askedWhatIf({ choices, page }: Workspace): WhatIfRequest | null {
  const text = choices.get(`${page}.whatIf`);
  if (text === "") return null;
  try {
    const { step, host, scale, free } = JSON.parse(text) as WhatIfRequest;
    return {
      step,
      host,
      scale: scale?.map((each) => ({ ...each })),
      free: free?.map((each) => each),
    };
  } catch {
    return null;
  }
}
