/** How long the browser gets to start reading a download before its URL is withdrawn. */
const DOWNLOAD_GRACE_MS = 60_000;

/** A profile's title, less the suffixes of its file. */
export function withoutSuffixes(title: string): string {
  return title.replace(/(\.(xplane|pb|pt|trace|json|gz|zst|zip|tar|sqlite|pftrace|pickle))+$/i, "");
}

/** A profile's title, made fit to begin a file name. */
export function fileStem(title: string): string {
  const stem = withoutSuffixes(title).replace(/[^\p{L}\p{N}._-]+/gu, "-");
  return stem.replace(/^[.-]+|-+$/g, "").slice(0, 80) || "profile";
}

export function download(name: string, data: Blob): void {
  const href = URL.createObjectURL(data);
  const link = document.createElement("a");
  link.href = href;
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_GRACE_MS);
}
