#pragma once

// How writers say which process of a job something came from: in the names of files, folders and
// processes, and in arguments.

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tracelane {

// A process's rank, or its place along the axes of parallelism.
struct JobPlace {
  [[nodiscard]] bool isKnown() const { return rank || pipeline || data || tensor; }
  // NOLINTNEXTLINE(modernize-use-nullptr): Clang 14 takes the 0 of a comparison for a pointer.
  auto operator<=>(const JobPlace&) const = default;

  std::optional<uint32_t> rank;
  std::optional<uint32_t> pipeline;
  std::optional<uint32_t> data;
  std::optional<uint32_t> tensor;
};

// The rank of each place: its own, else its number on an axis that tells all of them apart, else
// its position when the tensor axis counts fastest and the pipeline slowest.
std::vector<uint32_t> ranksOf(std::span<const JobPlace> places);

// Arguments that the tools which merge ranks put on every event.
struct PlaceArgument {
  std::string_view key;
  std::optional<uint32_t> JobPlace::*axis;
};
inline constexpr std::array kPlaceArguments = {
    PlaceArgument{"rank", &JobPlace::rank},        PlaceArgument{"global_rank", &JobPlace::rank},
    PlaceArgument{"pp_rank", &JobPlace::pipeline}, PlaceArgument{"dp_rank", &JobPlace::data},
    PlaceArgument{"tp_rank", &JobPlace::tensor},
};

// A process's name or id in a merged file: "RANK 1 - GPU", "[TP01-DP00] 83", "DP rank [0]".
struct ProcessLabel {
  JobPlace place;
  // Without the place, where that only precedes it.
  std::string_view rest;
};
ProcessLabel readProcessLabel(std::string_view text);

// "host0" in "host0 /device:GPU:0", as converters name the planes of several hosts. Or empty.
std::string_view hostBeforePlane(std::string_view processName);

// What a file's name says, without its extensions.
struct FileLabel {
  // The same for all the files of one process: the name less its time and stage.
  std::string worker;
  JobPlace place;
  std::optional<double> writtenMs;
  // "prefill", "decode" or empty.
  std::string stage;
  // The same for the files of one recording, where the writer gives it a name.
  std::string recordingId;
  bool isMerged = false;
  bool isFrontEnd = false;
};
FileLabel readFileLabel(std::string_view stem);

// What the name of a folder that one process or machine wrote says: "dp_rank_1", "worker-0".
struct FolderLabel {
  // The same for the folders of its peers.
  std::string pattern;
  std::optional<uint32_t> number;
  bool numberIsRank = false;
};
std::optional<FolderLabel> readFolderLabel(std::string_view name);

}  // namespace tracelane
