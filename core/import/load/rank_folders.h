#pragma once

#include <string>
#include <vector>

#include "core/import/load/job_groups.h"

namespace tracelane {

struct PlacedJob {
  // With its trailing slash, or empty. For a job with a folder for each rank, what those share.
  std::string folder;
  Job job;
};

// Joins the parts of each job that wrote a folder for each rank or machine.
std::vector<PlacedJob> joinRankFolders(std::vector<PlacedJob> parts);

}  // namespace tracelane
