/** The first bytes at a URL. It hangs up after them, since not every server takes a range. */
export async function fetchStart(url: URL | string, sizeBytes: number): Promise<ArrayBuffer> {
  const { ok, status, body } = await fetch(url);
  if (!ok) throw new Error(`HTTP status ${status}`);
  const reader = (body ?? new Blob().stream()).getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  for (let readBytes = 0; readBytes < sizeBytes;) {
    const { done, value } = await reader.read();
    if (done) break;
    chunks.push(value);
    readBytes += value.length;
  }
  await reader.cancel();
  return new Blob(chunks).slice(0, sizeBytes).arrayBuffer();
}
