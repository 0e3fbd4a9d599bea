#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "proxy/base/bytes.h"

namespace tracelane {

struct SavedFile {
  std::string run;
  std::string name;
  std::string path;
  uint64_t sizeBytes = 0;
};

// The layout of the folder that captures go to, as the proxy sees it and as the targets do.
//
// A target that writes its profile itself does so slowly and over anything in its way. It is
// therefore pointed at a session folder under .incoming, from which the finished file is moved.
class Logdir {
 public:
  // `remoteRoot` is the same as `root` if empty.
  Logdir(const std::filesystem::path& root, const std::string& remoteRoot);

  [[nodiscard]] std::string root() const { return root_.string(); }
  // Where the targets see the runs, or those of the logdir's folder `subfolder`.
  [[nodiscard]] std::string remoteRuns(const std::string& subfolder = "") const;
  [[nodiscard]] std::string remoteIncoming() const;

  // Makes the folder of a new run, named by the time, and returns its name.
  [[nodiscard]] std::string createRun() const;
  void removeRunIfEmpty(const std::string& run) const;
  [[nodiscard]] std::vector<SavedFile> filesOf(const std::string& run) const;

  [[nodiscard]] SavedFile save(const std::string& run, const std::string& name,
                               const Pieces& content) const;
  // Nothing where the target's file cannot be seen from here.
  [[nodiscard]] std::optional<SavedFile> adoptIncoming(const std::string& session,
                                                       const std::string& run,
                                                       const std::string& name) const;
  void discardIncoming(const std::string& session, const std::string& name) const;
  void removeSessionIfEmpty(const std::string& session) const;

 private:
  [[nodiscard]] std::filesystem::path runFolder(const std::string& run) const;

  std::filesystem::path root_;
  std::string remoteRoot_;
};

}  // namespace tracelane
