/** Opens what the user drops or picks. */

import type { NamedSource } from "tracelane";
import type { TraceLaneElement } from "tracelane/viewer";
import { byId } from "./dom.js";

async function filesIn(entry: FileSystemEntry): Promise<NamedSource[]> {
  if (entry.isFile) {
    const data = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), data }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const entries: FileSystemEntry[] = [];
  // A reader gives a folder's entries in batches, and then an empty one.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (batch.length === 0) break;
    entries.push(...batch);
  }
  // A file that has gone, or a link that leads nowhere, must not cost the rest of the folder.
  const results = await Promise.allSettled(entries.map(filesIn));
  return results.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
}

const isComparing = (viewer: TraceLaneElement): boolean => viewer.state.page === "compare";

async function openDropped(viewer: TraceLaneElement, transfer: DataTransfer): Promise<void> {
  // The browser empties the transfer once the event is over, so everything is taken from it first.
  const items = [...transfer.items]
    .filter((item) => item.kind === "file")
    .map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const sources = await Promise.all(
    items.map(async ({ entry, file }) => {
      if (entry?.isDirectory) return filesIn(entry);
      return file ? [file] : [];
    }),
  );
  if (items.length === 0) return;
  await (isComparing(viewer) ? viewer.compare(sources.flat()) : viewer.load(sources.flat()));
}

function acceptDrops(viewer: TraceLaneElement): void {
  const hint = byId("drop-hint");
  const hasFiles = (event: DragEvent): boolean =>
    event.dataTransfer?.types.includes("Files") ?? false;
  const offerDrop = (event: DragEvent): void => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    hint.textContent = isComparing(viewer) ? "Drop to compare" : "Drop to open";
    hint.hidden = false;
  };
  // A drop can follow either one, as when the element under the pointer has just changed.
  addEventListener("dragenter", offerDrop);
  addEventListener("dragover", offerDrop);
  addEventListener("dragleave", (event) => {
    if (event.relatedTarget === null) hint.hidden = true;
  });
  // The pointer sends no such event during a drag, so this one has ended unseen.
  hint.addEventListener("pointermove", () => (hint.hidden = true));
  addEventListener("drop", (event) => {
    hint.hidden = true;
    if (!event.dataTransfer || !hasFiles(event)) return;
    event.preventDefault();
    void openDropped(viewer, event.dataTransfer);
  });
}

export function acceptLocalFiles(viewer: TraceLaneElement): void {
  const files = byId<HTMLInputElement>("files");
  const folder = byId<HTMLInputElement>("folder");
  for (const input of [files, folder]) {
    input.addEventListener("change", () => {
      const picked = [...(input.files ?? [])].map((data) => ({
        path: data.webkitRelativePath || data.name,
        data,
      }));
      // So that picking the same file again is a change.
      input.value = "";
      if (picked.length > 0) void viewer.load(picked);
    });
  }
  for (const id of ["open", "choose-files"])
    byId(id).addEventListener("click", () => files.click());
  byId("choose-folder").addEventListener("click", () => folder.click());
  addEventListener("keydown", (event) => {
    if (event.key !== "o" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    files.click();
  });
  acceptDrops(viewer);
}
