#pragma once

// Another engine may decode a file of a load. Its shard, an image of what it found, then takes the
// file's place, and leaves the trace as the file itself would have.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/import/image/store_image.h"
#include "core/import/load/host_pass.h"

namespace tracelane {

// All that the other engine must know of a source file.
struct ShardPlan {
  struct Job {
    size_t ordinal;
    std::string path;
    std::string hostName;
  };

  size_t source = 0;
  std::string sourcePath;
  bool takesInflated = false;
  std::vector<Job> jobs;
};

class ShardMaker {
 public:
  explicit ShardMaker(const ShardPlan& plan);

  // For the file.
  ByteSink& sink() { return *pass_; }
  // Once the file has ended. Where a job failed it throws, and the load reads the file itself.
  ImageWriter writer();

 private:
  Trace trace_;
  std::vector<HostJob> jobs_;
  size_t trackCount_ = 0;
  std::optional<HostPass> pass_;
};

// Stands in for a HostPass.
std::unique_ptr<ByteSink> shardReader(Trace& trace, std::vector<HostJob*> jobs, size_t& trackCount);

}  // namespace tracelane
