#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/notes.h"
#include "core/import/load/run_finder.h"

namespace tracelane {

// The index of the run with this name, or of the newest that lies in a folder of that name.
size_t findRunNamed(const std::vector<FoundRun>& runs, const std::string& name);

// The files of a run, which may be null, and those that the user named: these belong to any run.
// Throws where there is nothing to read.
std::vector<Candidate> filesToRead(const std::vector<Candidate>& candidates, const FoundRun* run,
                                   Notes& notes);

// Leaves out the files that cannot hold any of these hosts.
void keepFilesOfHosts(std::vector<Candidate>& files, const std::vector<std::string>& hosts);

Error noSuchHost(const std::string& name, const std::vector<std::string>& hosts);

}  // namespace tracelane
