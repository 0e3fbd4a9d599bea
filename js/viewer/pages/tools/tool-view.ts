import { property } from "lit/decorators.js";
import { WorkspaceComponent } from "../../ui/component.js";

export interface ToolResult<Data = unknown> {
  name: string;
  data: Data;
  /** Downloads the table at an index of the reply, or else the tool's main one. */
  downloadCsv: (table?: number) => void;
}

/** Shows one reply of a tool, for all its life. */
export class ToolView<Data> extends WorkspaceComponent {
  @property({ attribute: false }) result!: ToolResult<Data>;

  /** Goes to the event that a row names, or failing that to the slowest of the row's name. */
  protected reveal(event: string | number | undefined, name: string): void {
    if (event === undefined) this.workspace.run(this.workspace.revealName(name));
    else this.workspace.revealEvent(Number(event));
  }
}
