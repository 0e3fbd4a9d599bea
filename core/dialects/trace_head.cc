#include "core/dialects/trace_head.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "core/base/host_list.h"
#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/dialects/rank_names.h"

namespace tracelane {
namespace {

constexpr std::string_view kStepMarker = "\"ProfilerStep#";
// Lower ids are those of devices.
constexpr double kLeastPid = 17;
// 2001.
constexpr double kFirstUnixMs = 1e12;
constexpr double kMostRanks = 1e7;

std::string quotedKey(std::string_view key) { return '"' + std::string(key) + '"'; }

// What follows each occurrence of a key, from its value on.
std::vector<std::string_view> valuesOf(std::string_view text, std::string_view key) {
  const std::string needle = quotedKey(key);
  std::vector<std::string_view> values;
  for (size_t at = text.find(needle); at != text.npos; at = text.find(needle, at + 1)) {
    const size_t valueAt = text.find_first_not_of(": \t\r\n", at + needle.size());
    if (valueAt != text.npos) values.push_back(text.substr(valueAt));
  }
  return values;
}

// Some writers quote their numbers. One that ends the text may be cut off.
std::optional<double> leadingNumber(std::string_view text) {
  if (text.starts_with('"')) text.remove_prefix(1);
  const size_t length = jsonNumberLength(text);
  if (length == 0 || length == text.size()) return {};
  const std::optional<double> number = parseDouble(text.substr(0, length));
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::vector<double> numbersOf(std::string_view text, std::string_view key) {
  std::vector<double> numbers;
  for (const std::string_view value : valuesOf(text, key)) {
    if (const auto number = leadingNumber(value)) numbers.push_back(*number);
  }
  return numbers;
}

std::optional<uint32_t> firstCount(std::string_view text, std::string_view key) {
  const std::vector<double> numbers = numbersOf(text, key);
  if (numbers.empty() || numbers[0] < 0 || numbers[0] > kMostRanks) return {};
  return static_cast<uint32_t>(numbers[0]);
}

// An object's text up to its end, with no heed to braces in strings.
std::string_view leadingObject(std::string_view text) {
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '{') ++depth;
    if (text[at] == '}') --depth;
    if (depth == 0) return text.substr(0, at + 1);
  }
  return text;
}

bool hasLabelledPid(std::string_view head) {
  const std::vector<std::string_view> pids = valuesOf(head, "pid");
  return std::any_of(pids.begin(), pids.end(), [](std::string_view value) {
    if (!value.starts_with('"')) return false;
    return readProcessLabel(value.substr(1, value.find('"', 1) - 1)).place.isKnown();
  });
}

std::optional<double> lowestStep(std::string_view head) {
  std::optional<double> lowest;
  for (size_t at = head.find(kStepMarker); at != head.npos; at = head.find(kStepMarker, at + 1)) {
    const auto step = leadingNumber(head.substr(at + kStepMarker.size()));
    if (step && (!lowest || *step < *lowest)) lowest = step;
  }
  return lowest;
}

void readStart(std::string_view head, bool isPyTorch, TraceHead& facts) {
  std::vector<double> timesMicros = numbersOf(head, "ts");
  std::erase(timesMicros, 0.0);
  if (timesMicros.empty()) return;
  // The median, since any one of them may be a stray.
  std::sort(timesMicros.begin(), timesMicros.end());
  const std::vector<double> basesNs = numbersOf(head, "baseTimeNanoseconds");
  const double middleMicros = timesMicros[timesMicros.size() / 2];
  constexpr double kStrayMicros = 86'400e6;
  const double firstMicros =
      *std::lower_bound(timesMicros.begin(), timesMicros.end(), middleMicros - kStrayMicros);
  const double startMs = firstMicros / 1e3 + (basesNs.empty() ? 0 : basesNs[0] / 1e6);
  facts.startIsUnixTime = startMs >= kFirstUnixMs;
  // Other writers count from a start of their own.
  if (facts.startIsUnixTime || isPyTorch) facts.startMs = startMs;
}

}  // namespace

StatedRank readStatedRank(std::string_view jobInfo) {
  return {firstCount(jobInfo, "rank"), firstCount(jobInfo, "world_size")};
}

TraceHead readTraceHead(std::string_view head) {
  TraceHead facts;
  const std::vector<std::string_view> jobInfo = valuesOf(head, kJobInfoKey);
  const bool isPyTorch = !jobInfo.empty() || contains(head, "\"deviceProperties\"");
  const bool isOurs = contains(head, quotedKey(kHostListKey));
  // A header may fill the whole head before the first event.
  facts.looksLikeTrace =
      isPyTorch || isOurs || !valuesOf(head, "ph").empty() || contains(head, "\"traceEvents\"");
  facts.isMerged = (isOurs && jobInfo.empty()) || hasLabelledPid(head);
  if (!jobInfo.empty() && !facts.isMerged) {
    static_cast<StatedRank&>(facts) = readStatedRank(leadingObject(jobInfo[0]));
  }
  for (const double pid : numbersOf(head, "pid")) {
    if (pid >= facts.pid.value_or(kLeastPid)) facts.pid = pid;
  }
  facts.firstStep = lowestStep(head);
  readStart(head, isPyTorch, facts);
  return facts;
}

}  // namespace tracelane
