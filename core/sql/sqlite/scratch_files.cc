#include "core/sql/sqlite/scratch_files.h"

#include <sqlite3.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <vector>

namespace tracelane::sql {
namespace {

constexpr sqlite3_int64 kChunkBytes = 64 << 10;

struct ScratchFile : sqlite3_file {
  ScratchFile() = default;
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() {
    for (char* chunk : chunks) sqlite3_free(chunk);
  }

  // Calls `copy(inFile, done, count)` for each part of a stretch that lies in one chunk.
  void forEachPart(sqlite3_int64 offset, sqlite3_int64 total, auto copy) {
    for (sqlite3_int64 done = 0, count = 0; done < total; done += count) {
      const sqlite3_int64 within = (offset + done) % kChunkBytes;
      count = std::min(total - done, kChunkBytes - within);
      copy(chunks[static_cast<size_t>((offset + done) / kChunkBytes)] + within, done,
           static_cast<size_t>(count));
    }
  }

  std::vector<char*> chunks;
  sqlite3_int64 sizeBytes = 0;
};

ScratchFile& scratch(sqlite3_file* file) { return *static_cast<ScratchFile*>(file); }

int readFile(sqlite3_file* file, void* to, int wanted, sqlite3_int64 offset) {
  const auto there = std::clamp<sqlite3_int64>(scratch(file).sizeBytes - offset, 0, wanted);
  auto* out = static_cast<char*>(to);
  scratch(file).forEachPart(offset, there, [&](const char* inFile, auto done, size_t count) {
    std::memcpy(out + done, inFile, count);
  });
  std::memset(out + there, 0, static_cast<size_t>(wanted - there));
  return there < wanted ? SQLITE_IOERR_SHORT_READ : SQLITE_OK;
}

int writeFile(sqlite3_file* handle, const void* from, int total, sqlite3_int64 offset) try {
  ScratchFile& file = scratch(handle);
  while (static_cast<sqlite3_int64>(file.chunks.size()) * kChunkBytes < offset + total) {
    char*& chunk = file.chunks.emplace_back();
    chunk = static_cast<char*>(sqlite3_malloc(kChunkBytes));
    if (chunk == nullptr) {
      file.chunks.pop_back();
      return SQLITE_IOERR_NOMEM;
    }
    std::memset(chunk, 0, kChunkBytes);
  }
  file.forEachPart(offset, total, [&](char* inFile, auto done, size_t count) {
    std::memcpy(inFile, static_cast<const char*>(from) + done, count);
  });
  file.sizeBytes = std::max(file.sizeBytes, offset + total);
  return SQLITE_OK;
} catch (const std::bad_alloc&) {
  return SQLITE_IOERR_NOMEM;
}

int doNothing(sqlite3_file*, int) { return SQLITE_OK; }

constexpr sqlite3_io_methods kFileMethods = {
    .iVersion = 1,
    .xClose =
        [](sqlite3_file* file) {
          scratch(file).~ScratchFile();
          return SQLITE_OK;
        },
    .xRead = readFile,
    .xWrite = writeFile,
    .xTruncate =
        [](sqlite3_file* file, sqlite3_int64 sizeBytes) {
          scratch(file).sizeBytes = std::min(scratch(file).sizeBytes, sizeBytes);
          return SQLITE_OK;
        },
    .xSync = doNothing,
    .xFileSize =
        [](sqlite3_file* file, sqlite3_int64* sizeBytes) {
          *sizeBytes = scratch(file).sizeBytes;
          return SQLITE_OK;
        },
    .xLock = doNothing,
    .xUnlock = doNothing,
    .xCheckReservedLock = [](sqlite3_file*, int* isLocked) { return *isLocked = 0; },
    .xFileControl = [](sqlite3_file*, int, void*) { return SQLITE_NOTFOUND; },
    .xSectorSize = [](sqlite3_file*) { return 0; },
    .xDeviceCharacteristics = [](sqlite3_file*) { return 0; },
};

int openFile(sqlite3_vfs*, const char* name, sqlite3_file* file, int flags, int* flagsOut) {
  file->pMethods = nullptr;
  if (name != nullptr) return SQLITE_CANTOPEN;
  (new (file) ScratchFile)->pMethods = &kFileMethods;
  if (flagsOut != nullptr) *flagsOut = flags;
  return SQLITE_OK;
}

sqlite3_vfs gFileSystem = {
    .iVersion = 1,
    .szOsFile = sizeof(ScratchFile),
    .mxPathname = 64,
    .zName = "tracelane-scratch",
    .xOpen = openFile,
    .xDelete = [](sqlite3_vfs*, const char*, int) { return SQLITE_OK; },
    .xAccess = [](sqlite3_vfs*, const char*, int, int* exists) { return *exists = 0; },
    .xFullPathname = [](sqlite3_vfs*, const char*, int, char*) { return SQLITE_CANTOPEN; },
    // It seeds random(), which samples rows and guards nothing.
    .xRandomness =
        [](sqlite3_vfs*, int count, char* out) {
          std::memset(out, 1, static_cast<size_t>(count));
          return count;
        },
    .xSleep = [](sqlite3_vfs*, int) { return 0; },
    .xCurrentTime = [](sqlite3_vfs*, double*) { return SQLITE_ERROR; },
};

}  // namespace

const char* scratchFileSystem() {
  sqlite3_vfs_register(&gFileSystem, 0);
  return gFileSystem.zName;
}

#ifdef TRACELANE_PAUSABLE_SQLITE
// That build has no operating system, and asks for these in its place.
extern "C" int sqlite3_os_init() { return sqlite3_vfs_register(&gFileSystem, 1); }
extern "C" int sqlite3_os_end() { return SQLITE_OK; }
#endif

}  // namespace tracelane::sql
