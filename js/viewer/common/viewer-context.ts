import type { CaptureSession } from "../state/capture-session.js";
import type { Loader } from "../state/loader.js";
import type { Settings } from "../state/settings.js";
import type { Command } from "../timeline/commands.js";
import type { Theme } from "../ui/theme.js";

export type DialogName = "notes" | "part" | "export" | "capture" | "help" | "palette";

/** All that a page or a dialog may need. The shell provides it. */
export interface ViewerContext {
  loader: Loader;
  compared: Loader;
  capture: CaptureSession;
  settings: Settings;
  theme: Theme;
  runCommand: (command: Command) => void;
  closeDialog: () => void;
}
