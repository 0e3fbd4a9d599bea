/** Where decoded profiles are kept: a folder on disk, or in the origin's private file system. */

import type { CacheOptions } from "../api.js";
import type { InputFile } from "../protocol.js";

export interface CacheEntry {
  name: string;
  sizeBytes: number;
  usedMs: number;
}

export interface EntryReader {
  sizeBytes: number;
  /** Gives how many bytes it has read. */
  read(offset: number, into: Uint8Array): number;
  close(): void;
}

export interface EntryWriter {
  append(bytes: Uint8Array): void;
  close(isWhole: boolean): void;
}

/** Anything here may fail, and the cache is then done without. */
export interface CacheFolder {
  list(): Promise<CacheEntry[]>;
  remove(name: string): Promise<void>;
  freeBytes(): Promise<number>;
  open(name: string): Promise<EntryReader>;
  create(name: string): Promise<EntryWriter>;
}

export interface CachePlatform {
  /** False where the user's environment turns the cache off. */
  defaults(): false | (CacheOptions & { folder: string });
  openFolder(folder: string): Promise<CacheFolder>;
  /** Text that changes whenever the file does. Null where nothing can promise that. */
  identityOf(file: InputFile): Promise<string | null>;
}

/** Whatever else lies in the folder is not ours to remove. */
export const ENTRY_NAME = /^[\da-f]{64}\.image(\.[\w-]+)?$/;

export async function digestOf(bytes: BufferSource): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
