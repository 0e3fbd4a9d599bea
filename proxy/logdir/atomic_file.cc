#include "proxy/logdir/atomic_file.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "proxy/base/failure.h"
#include "proxy/base/text.h"

namespace tracelane {
namespace {

namespace fs = std::filesystem;

std::error_code lastError() { return {errno, std::generic_category()}; }

fs::path temporaryBeside(const fs::path& path) {
  return path.parent_path() / ("." + randomHex(16) + ".partial");
}

std::error_code writeAndSync(const fs::path& path, const Pieces& content) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "wbx"), std::fclose);
  if (!file) return lastError();
  for (const std::string_view piece : content) {
    if (std::fwrite(piece.data(), 1, piece.size(), file.get()) != piece.size()) return lastError();
  }
  if (std::fflush(file.get()) != 0 || fsync(fileno(file.get())) != 0) return lastError();
  return {};
}

// Unlike a rename, a link fails when its name is taken. Some mounted buckets have no links.
std::error_code giveFinalName(const fs::path& temporary, const fs::path& path) {
  std::error_code error;
  fs::create_hard_link(temporary, path, error);
  if (!error) return {};
  if (fs::exists(fs::symlink_status(path, error))) return make_error_code(std::errc::file_exists);
  fs::rename(temporary, path, error);
  return error;
}

void publish(const fs::path& temporary, const fs::path& path, std::error_code error) {
  if (!error) error = giveFinalName(temporary, path);
  std::error_code ignored;
  fs::remove(temporary, ignored);
  if (error) {
    throw Failure("write-failed", "Cannot write " + path.string() + ": " + error.message() + ".",
                  "Free some space, or choose another logdir.");
  }
}

}  // namespace

void writeNewFile(const fs::path& path, const Pieces& content) {
  const fs::path temporary = temporaryBeside(path);
  publish(temporary, path, writeAndSync(temporary, content));
}

void moveToNewFile(const fs::path& source, const fs::path& path) {
  std::error_code error = giveFinalName(source, path);
  if (error) {
    // The source may belong to another user, or lie on another file system.
    const fs::path temporary = temporaryBeside(path);
    fs::copy_file(source, temporary, error);
    publish(temporary, path, error);
  }
  fs::remove(source, error);
}

}  // namespace tracelane
