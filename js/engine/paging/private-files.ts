/** The origin's private file system, which TypeScript describes only for workers. */

export interface SyncHandle {
  getSize(): number;
  truncate(sizeBytes: number): void;
  read(into: Uint8Array, place: { at: number }): number;
  write(bytes: Uint8Array, place?: { at: number }): number;
  close(): void;
}

type FileHandle = FileSystemFileHandle & {
  createSyncAccessHandle(options: { mode: string }): Promise<SyncHandle>;
};
type FolderHandle = Omit<FileSystemDirectoryHandle, "values"> & {
  values(): AsyncIterable<FileHandle>;
};

export async function privateFolder(name: string): Promise<FolderHandle> {
  const root = await navigator.storage.getDirectory();
  return (await root.getDirectoryHandle(name, { create: true })) as unknown as FolderHandle;
}

/** Until it is closed, nobody can change or remove the file. Some browsers let others read it. */
export async function lockFile(
  folder: FolderHandle,
  name: string,
  { create }: { create: boolean },
): Promise<SyncHandle> {
  const file = (await folder.getFileHandle(name, { create })) as FileHandle;
  return file.createSyncAccessHandle({ mode: create ? "readwrite" : "read-only" });
}
