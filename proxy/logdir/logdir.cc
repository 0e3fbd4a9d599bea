#include "proxy/logdir/logdir.h"

#include <algorithm>
#include <array>
#include <ctime>

#include "proxy/base/failure.h"
#include "proxy/base/text.h"
#include "proxy/logdir/atomic_file.h"

namespace tracelane {
namespace {

namespace fs = std::filesystem;

constexpr const char* kRunsFolder = "plugins/profile";
constexpr const char* kIncomingFolder = ".incoming";

std::string timestamp() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%Y_%m_%d_%H_%M_%S", &local)};
}

// Links do not count: a target that shares the folder could point one at any local file.
bool isPlainFile(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(fs::symlink_status(path, ignored));
}

// Of folders, this removes only empty ones.
void removeQuietly(const fs::path& path) {
  std::error_code ignored;
  fs::remove(path, ignored);
}

SavedFile describe(const std::string& run, const fs::path& path) {
  return {run, path.filename().string(), path.string(), fs::file_size(path)};
}

}  // namespace

Logdir::Logdir(const fs::path& root, const std::string& remoteRoot)
    : root_(fs::weakly_canonical(fs::absolute(root))),
      remoteRoot_(remoteRoot.empty() ? root_.string() : remoteRoot) {
  if (remoteRoot_.ends_with('/')) remoteRoot_.pop_back();
}

std::string Logdir::remoteRuns(const std::string& subfolder) const {
  return remoteRoot_ + "/" + (subfolder.empty() ? "" : subfolder + "/") + kRunsFolder;
}

std::string Logdir::remoteIncoming() const { return remoteRoot_ + "/" + kIncomingFolder; }

fs::path Logdir::runFolder(const std::string& run) const { return root_ / kRunsFolder / run; }

std::string Logdir::createRun() const {
  const std::string time = timestamp();
  std::error_code error;
  fs::create_directories(root_ / kRunsFolder, error);
  for (int count = 1; !error; ++count) {
    std::string run = count == 1 ? time : time + "_" + std::to_string(count);
    if (fs::create_directory(runFolder(run), error)) return run;
  }
  throw Failure("write-failed", "Cannot make a run in " + root() + ": " + error.message() + ".",
                "Choose a logdir that can be written to.");
}

void Logdir::removeRunIfEmpty(const std::string& run) const { removeQuietly(runFolder(run)); }

std::vector<SavedFile> Logdir::filesOf(const std::string& run) const {
  std::vector<SavedFile> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(runFolder(run))) {
    if (isPlainFile(entry.path())) files.push_back(describe(run, entry.path()));
  }
  std::sort(files.begin(), files.end(),
            [](const SavedFile& a, const SavedFile& b) { return a.name < b.name; });
  return files;
}

SavedFile Logdir::save(const std::string& run, const std::string& name,
                       const Pieces& content) const {
  const fs::path path = runFolder(run) / name;
  writeNewFile(path, content);
  return describe(run, path);
}

std::optional<SavedFile> Logdir::adoptIncoming(const std::string& session, const std::string& run,
                                               const std::string& name) const {
  const fs::path source = root_ / kIncomingFolder / session / name;
  if (!isPlainFile(source)) return std::nullopt;
  moveToNewFile(source, runFolder(run) / name);
  return describe(run, runFolder(run) / name);
}

void Logdir::discardIncoming(const std::string& session, const std::string& name) const {
  removeQuietly(root_ / kIncomingFolder / session / name);
}

void Logdir::removeSessionIfEmpty(const std::string& session) const {
  removeQuietly(root_ / kIncomingFolder / session);
}

}  // namespace tracelane
