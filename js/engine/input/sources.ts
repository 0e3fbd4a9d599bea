/** Turns whatever `open()` was given into a list of files. */

import type { NamedSource, SingleSource, Source } from "../api.js";
import { readFailure, TracelaneError } from "../errors.js";
import { platform } from "../platform.browser.js";
import type { Note } from "../types.js";
import { blobFeed, bytesFeed, type Input, streamInput } from "./feed.js";

/** Unlike `instanceof`, this holds for objects from another frame. */
function is<Type>(value: unknown, ...tags: string[]): value is Type {
  return tags.includes(Object.prototype.toString.call(value).slice("[object ".length, -1));
}

function blobInput(blob: Blob & Partial<File>): Input {
  const path = blob.webkitRelativePath || (blob.name ?? "");
  const found = Boolean(blob.webkitRelativePath);
  const file = { path, found, modifiedMs: blob.lastModified, sizeBytes: blob.size };
  return platform.canPostBlobs
    ? { file: { ...file, direct: blob } }
    : { file, feed: blobFeed(blob) };
}

function bytesInput(bytes: Uint8Array): Input {
  return { file: { path: "", found: false, sizeBytes: bytes.length }, feed: bytesFeed(bytes) };
}

async function inputsOfOne(source: unknown, notes: Note[]): Promise<Input[]> {
  if (typeof source === "string" || is<URL>(source, "URL")) return platform.locate(source, notes);
  if (is<Blob>(source, "Blob", "File")) return [blobInput(source)];
  if (is<ArrayBuffer>(source, "ArrayBuffer")) return [bytesInput(new Uint8Array(source))];
  if (ArrayBuffer.isView(source)) {
    return [bytesInput(new Uint8Array(source.buffer, source.byteOffset, source.byteLength))];
  }
  if (is<ReadableStream<Uint8Array>>(source, "ReadableStream")) {
    return [streamInput("", source)];
  }
  const { path, data } = (source ?? {}) as Partial<NamedSource>;
  if (typeof path !== "string" || data === undefined) {
    const kinds =
      "a File, Blob, URL, path, ArrayBuffer, Uint8Array, ReadableStream or {path, data}";
    throw new TracelaneError("invalid-argument", `A source must be ${kinds}, or a list of them.`);
  }
  const inputs = await inputsOfOne(data, notes);
  const [only] = inputs;
  if (only && inputs.length === 1) Object.assign(only.file, { path, found: path.includes("/") });
  return inputs;
}

export async function listInputs(source: Source, notes: Note[]): Promise<Input[]> {
  const isList = Array.isArray(source) || is<FileList>(source, "FileList");
  const sources = isList ? Array.from(source as ArrayLike<SingleSource>) : [source];
  if (sources.length === 0) throw new TracelaneError("invalid-argument", "No source was given.");
  const lists = [];
  for (const one of sources) {
    try {
      lists.push(await inputsOfOne(one, notes));
    } catch (cause) {
      for (const { feed } of lists.flat()) feed?.close?.();
      throw readFailure(typeof one === "string" ? one : "", cause);
    }
  }
  return lists.flat();
}
