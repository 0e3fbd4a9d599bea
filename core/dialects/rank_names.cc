#include "core/dialects/rank_names.h"

#include <algorithm>
#include <set>

#include "core/base/numbers.h"
#include "core/base/text.h"

namespace tracelane {
namespace {

using Axis = std::optional<uint32_t> JobPlace::*;

struct PlaceWord {
  std::string_view word;
  Axis axis;
};

// In lower case. Of two that overlap in a name, the earlier here counts.
constexpr std::array kPlaceWords = {
    PlaceWord{"pp_rank", &JobPlace::pipeline}, PlaceWord{"pp rank", &JobPlace::pipeline},
    PlaceWord{"dp_rank", &JobPlace::data},     PlaceWord{"dp rank", &JobPlace::data},
    PlaceWord{"tp_rank", &JobPlace::tensor},   PlaceWord{"tp rank", &JobPlace::tensor},
    PlaceWord{"rank", &JobPlace::rank},        PlaceWord{"pp", &JobPlace::pipeline},
    PlaceWord{"dp", &JobPlace::data},          PlaceWord{"tp", &JobPlace::tensor},
};

struct StageWord {
  std::string_view word;
  std::string_view stage;
};

// The last word of a file's name. SGLang's older recorder calls prefill "EXTEND".
constexpr std::array kStageWords = {
    StageWord{"prefill", "prefill"},
    StageWord{"extend", "prefill"},
    StageWord{"decode", "decode"},
};

// Besides "rank", what a folder of one process or machine is called before its number.
constexpr std::array<std::string_view, 3> kFolderWords = {"worker", "node", "host"};
// torch_npu writes one for each process: "<host>_<pid>_<time>_ascend_pt".
constexpr std::string_view kAscendFolderSuffix = "_ascend_pt";
// vLLM's API server, which is no rank.
constexpr std::string_view kFrontEndWord = "async_llm";
constexpr std::string_view kMergedWord = "merged";
// SGLang: "<id>-TP-0-DP-1-DECODE", and "merged-<id>".
constexpr std::string_view kAfterRecordingId = "-TP-";

constexpr std::string_view kDigits = "0123456789";
constexpr size_t kMostRankDigits = 6;
// No writer's label is longer, and names of processes can be.
constexpr size_t kMostLabelBytes = 256;

bool isLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

std::string lowered(std::string_view text) {
  std::string lower(text.substr(0, kMostLabelBytes));
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

struct NumberedWord {
  size_t from;
  size_t to;
  uint32_t number;
};

// The first place where a word starts and a number follows: "rank3", "rank_3", "rank [3]".
std::optional<NumberedWord> findNumbered(std::string_view text, std::string_view word) {
  constexpr size_t kMostSeparators = 2;
  for (size_t at = text.find(word); at != text.npos; at = text.find(word, at + 1)) {
    if (at > 0 && isLetter(text[at - 1])) continue;
    const size_t wordEnd = at + word.size();
    const size_t from = std::min(text.find_first_not_of(" _-[:=#", wordEnd), text.size());
    const size_t to = std::min(text.find_first_not_of(kDigits, from), text.size());
    if (from - wordEnd > kMostSeparators || from == to || to - from > kMostRankDigits) continue;
    uint32_t number = 0;
    for (const char digit : text.substr(from, to - from)) {
      number = 10 * number + static_cast<uint32_t>(digit - '0');
    }
    return NumberedWord{at, to, number};
  }
  return {};
}

JobPlace placeIn(std::string_view text) {
  std::string lower = lowered(text);
  JobPlace place;
  for (const auto& [word, axis] : kPlaceWords) {
    const auto found = findNumbered(lower, word);
    if (!found || place.*axis) continue;
    place.*axis = found->number;
    lower.replace(found->from, found->to - found->from, " ");
  }
  return place;
}

bool tellsApart(std::span<const JobPlace> places, Axis axis) {
  std::set<uint32_t> seen;
  return std::all_of(places.begin(), places.end(), [&](const JobPlace& place) {
    return place.*axis && seen.insert(*(place.*axis)).second;
  });
}

uint32_t sizeOf(std::span<const JobPlace> places, Axis axis) {
  uint32_t size = 1;
  for (const JobPlace& place : places) size = std::max(size, (place.*axis).value_or(0) + 1);
  return size;
}

// PyTorch's handler ends a name with the time, in nanoseconds or, in old versions, milliseconds.
std::optional<double> unixMillisOf(std::string_view digits) {
  const std::optional<uint64_t> number = parseUnsigned(digits);
  if (!number) return {};
  if (digits.size() == 19) return static_cast<double>(*number) / 1e6;
  if (digits.size() == 13) return static_cast<double>(*number);
  return {};
}

}  // namespace

std::vector<uint32_t> ranksOf(std::span<const JobPlace> places) {
  std::vector<uint32_t> ranks;
  for (const Axis axis :
       {&JobPlace::rank, &JobPlace::tensor, &JobPlace::data, &JobPlace::pipeline}) {
    if (!tellsApart(places, axis)) continue;
    for (const JobPlace& place : places) ranks.push_back(*(place.*axis));
    return ranks;
  }
  const uint32_t tensorSize = sizeOf(places, &JobPlace::tensor);
  const uint32_t dataSize = sizeOf(places, &JobPlace::data);
  for (const JobPlace& place : places) {
    const uint32_t group = place.pipeline.value_or(0) * dataSize + place.data.value_or(0);
    ranks.push_back(place.rank.value_or(group * tensorSize + place.tensor.value_or(0)));
  }
  return ranks;
}

ProcessLabel readProcessLabel(std::string_view text) {
  const JobPlace place = placeIn(text);
  size_t labelEnd = 0;
  if (const size_t close = text.find(']'); text.starts_with('[') && close != text.npos) {
    if (placeIn(text.substr(0, close)).isKnown()) labelEnd = close + 1;
  } else if (const auto rank = findNumbered(lowered(text), "rank"); rank && rank->from == 0) {
    labelEnd = rank->to;
  }
  const size_t restAt = text.find_first_not_of(" -_:]", labelEnd);
  return {place, labelEnd == 0 || restAt == text.npos ? text : text.substr(restAt)};
}

std::string_view hostBeforePlane(std::string_view processName) {
  const size_t planeAt = std::min(processName.find(" /host:"), processName.find(" /device:"));
  return planeAt == processName.npos ? "" : processName.substr(0, planeAt);
}

FileLabel readFileLabel(std::string_view stem) {
  FileLabel label;
  if (const size_t dot = stem.rfind('.'); dot != stem.npos) {
    label.writtenMs = unixMillisOf(stem.substr(dot + 1));
    if (label.writtenMs) stem = stem.substr(0, dot);
  }
  if (const size_t separator = stem.find_last_of("-_."); separator != stem.npos) {
    const std::string lastWord = lowered(stem.substr(separator + 1));
    for (const auto& [word, stage] : kStageWords) {
      if (lastWord == word) label.stage = stage;
    }
    if (!label.stage.empty()) stem = stem.substr(0, separator);
  }
  label.worker = stem;
  label.place = placeIn(stem);
  label.isFrontEnd = contains(stem, kFrontEndWord);
  label.isMerged = contains(lowered(stem), kMergedWord) && !label.place.isKnown();
  if (const size_t idEnd = stem.find(kAfterRecordingId); idEnd != stem.npos) {
    label.recordingId = stem.substr(0, idEnd);
  } else if (stem.starts_with(kMergedWord) && stem.size() > kMergedWord.size()) {
    label.recordingId = stem.substr(kMergedWord.size() + 1);
  }
  return label;
}

std::optional<FolderLabel> readFolderLabel(std::string_view name) {
  const std::string lower = lowered(name);
  const bool isAscend = name.ends_with(kAscendFolderSuffix);
  const auto labelAt = [&](const NumberedWord& found, bool isRank) {
    const std::string around = lower.substr(0, found.from) + '*' + lower.substr(found.to);
    return FolderLabel{isAscend ? std::string(kAscendFolderSuffix) : around, found.number, isRank};
  };
  if (const auto rank = findNumbered(lower, "rank")) return labelAt(*rank, true);
  if (isAscend) return FolderLabel{std::string(kAscendFolderSuffix)};
  for (const std::string_view word : kFolderWords) {
    if (const auto found = findNumbered(lower, word)) return labelAt(*found, false);
  }
  return {};
}

}  // namespace tracelane
