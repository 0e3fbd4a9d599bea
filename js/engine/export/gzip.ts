/**
 * Compresses a stream only as fast as the result is read. `pipeThrough` would not: Node's
 * CompressionStream takes in thousands of chunks, whatever their size, before it pushes back.
 */
export function gzipStream(plain: ReadableStream<Uint8Array>): ReadableStream<Uint8Array> {
  const source = plain.getReader();
  const { writable, readable } = new CompressionStream("gzip");
  const [writer, reader] = [writable.getWriter(), readable.getReader()];

  async function feed(): Promise<"fed" | "ended"> {
    const { done, value } = await source.read();
    await (done ? writer.close() : writer.write(value as Uint8Array<ArrayBuffer>));
    return done ? "ended" : "fed";
  }

  let output = reader.read();
  let feeding: ReturnType<typeof feed> | undefined;
  async function nextOutput(): typeof output {
    for (;;) {
      const first = await Promise.race([output, (feeding ??= feed())]);
      if (first !== "fed") return output;
      feeding = undefined;
    }
  }

  return new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        const { done, value } = await nextOutput();
        if (done) return controller.close();
        output = reader.read();
        controller.enqueue(value);
      },
      async cancel(reason) {
        await Promise.allSettled([source.cancel(reason), reader.cancel(reason)]);
      },
    },
    { highWaterMark: 0 },
  );
}
