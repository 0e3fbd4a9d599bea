#include "core/import/load/host_division.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/base/host_list.h"
#include "core/base/json_value.h"
#include "core/base/names.h"
#include "core/base/numbers.h"
#include "core/dialects/meanings.h"
#include "core/dialects/rank_names.h"
#include "core/import/json/json_event.h"
#include "core/import/load/candidate.h"

namespace tracelane {
namespace {

constexpr size_t kLongestHostNameBytes = 512;
constexpr size_t kSampledEventsPerTrack = 64;
// Processes of no rank with fewer events than this share are a profiler's own bookkeeping.
constexpr double kLeastShareOfOwnHost = 0.1;

std::optional<uint32_t> toRank(std::optional<double> number) {
  if (!number || !(*number >= 0 && *number <= INT32_MAX)) return {};
  return static_cast<uint32_t>(*number);
}

Picos toTime(const JsonValue& value) {
  return std::clamp(parseInteger(value.text).value_or(0), -kMaxSpan, kMaxSpan);
}

DividedHost readMember(const JsonValue& entry, StringPool& strings) {
  DividedHost member{entry["name"].text, toRank(entry["rank"].number()),
                     toRank(entry["worldSize"].number())};
  member.hasTimeline = entry["hasTimeline"].isNull() || entry["hasTimeline"].isTrue();
  for (const JsonValue& recording : entry["recordings"].items) {
    member.recordings.push_back({{toTime(recording["startPs"]), toTime(recording["endPs"])},
                                 recording["file"].text,
                                 recording["stage"].text});
  }
  if (entry["properties"].isNull()) return member;
  member.properties.emplace();
  for (const JsonValue& property : entry["properties"].items) {
    member.properties->push_back(toRawArg(property, strings));
    member.properties->back().tag.key = strings.intern(property.key);
  }
  return member;
}

// By our own list, else by what XSpaces and the JSON made from several of them say.
std::vector<DividedHost> listedMembers(Trace& trace, ImportedHost& file) {
  std::vector<DividedHost> members;
  const auto list = JsonValue::parse(trace.property(file.host.properties, kHostListKey).text());
  std::erase_if(file.host.properties, [&](const RawArg& property) {
    return trace.strings[property.tag.key] == kHostListKey;
  });
  if (list) {
    for (const JsonValue& entry : list->items) members.push_back(readMember(entry, trace.strings));
    return members;
  }
  std::vector<std::string> names = file.listedNames;
  std::set<std::string_view> seen;
  for (const Process& process : file.processes) {
    const std::string_view name = hostBeforePlane(process.name);
    if (!name.empty() && seen.insert(name).second) names.emplace_back(name);
  }
  if (names.size() < 2) return {};
  for (std::string& name : names) {
    const std::optional<uint32_t> rank = readProcessLabel(name).place.rank;
    members.push_back({std::move(name), rank});
  }
  return members;
}

// "HOST NAME" or "NAME [HOST]". Gives the host and shortens the name.
std::optional<size_t> takeListedHost(std::string& name,
                                     const std::map<std::string_view, size_t>& memberOfName) {
  const std::string_view whole = name;
  if (const size_t open = whole.find(" ["); open != whole.npos && whole.ends_with(']')) {
    for (const size_t at : {open, whole.rfind(" [")}) {
      const auto found = memberOfName.find(whole.substr(at + 2, whole.size() - at - 3));
      if (found == memberOfName.end()) continue;
      name.erase(at);
      return found->second;
    }
  }
  // The longest, since "rank 1" also starts "rank 1 #2".
  for (size_t at = whole.rfind(' ', kLongestHostNameBytes); at != whole.npos && at > 0;
       at = whole.rfind(' ', at - 1)) {
    const auto found = memberOfName.find(whole.substr(0, at));
    if (found == memberOfName.end()) continue;
    name.erase(0, at + 1);
    return found->second;
  }
  return {};
}

HostDivision divideByList(std::vector<DividedHost> members, ImportedHost& file) {
  std::map<std::string_view, size_t> memberOfName;
  for (size_t i = 0; i < members.size(); ++i) memberOfName.emplace(members[i].name, i);
  HostDivision division{.isAligned = true};
  bool anyIsNamed = false;
  for (Process& process : file.processes) {
    const std::optional<size_t> member = takeListedHost(process.name, memberOfName);
    anyIsNamed = anyIsNamed || member;
    // The host's name hid it from the importer.
    if (means(process.name, Meaning::kOtherAccelerator)) process.kind = ProcessKind::kGpu;
    division.memberOfProcess.push_back(member.value_or(0));
  }
  if (!anyIsNamed && members.size() > 1) return {};
  division.members = std::move(members);
  return division;
}

// An argument that most events of a process have, always with one value.
class PlaceVote {
 public:
  void count(const Trace& trace, const Event& event) {
    ++eventCount_;
    for (size_t i = 0; i < kPlaceArguments.size(); ++i) {
      const auto value = toRank(trace.arg(event, kPlaceArguments[i].key).number());
      if (!value) continue;
      Tally& tally = tallies_[i];
      tally.varies = tally.varies || (tally.count > 0 && tally.value != *value);
      tally.value = *value;
      ++tally.count;
    }
  }

  [[nodiscard]] JobPlace result() const {
    JobPlace place;
    for (size_t i = 0; i < kPlaceArguments.size(); ++i) {
      const Tally& tally = tallies_[i];
      if (!tally.varies && 2 * tally.count > eventCount_) {
        place.*kPlaceArguments[i].axis = tally.value;
      }
    }
    return place;
  }

 private:
  struct Tally {
    uint32_t value = 0;
    size_t count = 0;
    bool varies = false;
  };

  std::array<Tally, kPlaceArguments.size()> tallies_{};
  size_t eventCount_ = 0;
};

std::vector<JobPlace> placesByArguments(const Trace& trace, const ImportedHost& file) {
  std::vector<PlaceVote> votes(file.processes.size());
  const bool anyKeyOccurs = std::any_of(
      kPlaceArguments.begin(), kPlaceArguments.end(),
      [&](const PlaceArgument& each) { return trace.strings.find(each.key) != kNoString; });
  for (const Track& track : file.tracks) {
    if (!anyKeyOccurs || track.kind != TrackKind::kSlices) continue;
    TrackCursor cursor(trace.types, track);
    for (size_t i = 0; i < kSampledEventsPerTrack && cursor.next(); ++i) {
      if (cursor.event().duration > 0) votes[track.process].count(trace, cursor.event());
    }
  }
  std::vector<JobPlace> places;
  places.reserve(votes.size());
  for (const PlaceVote& vote : votes) places.push_back(vote.result());
  return places;
}

std::vector<JobPlace> placesByLabels(const ImportedHost& file) {
  std::vector<JobPlace> places;
  for (const Process& process : file.processes) {
    const JobPlace ofKey = readProcessLabel(process.key).place;
    places.push_back(ofKey.isKnown() ? ofKey : readProcessLabel(process.name).place);
  }
  return places;
}

double shareWithoutPlace(const ImportedHost& file, const std::vector<JobPlace>& places) {
  double all = 0;
  double without = 0;
  for (const Track& track : file.tracks) {
    all += track.eventCount;
    if (!places[track.process].isKnown()) without += track.eventCount;
  }
  return all > 0 ? without / all : 1;
}

void takeLabelOff(Process& process) {
  const std::string key(readProcessLabel(process.key).rest);
  const bool isNamedByKey = process.name == process.key;
  process.name = std::string(readProcessLabel(process.name).rest);
  if (key == process.key) return;
  process.key = key;
  const std::optional<int64_t> pid = parseInteger(key);
  if (!pid) return;
  if (process.kind == ProcessKind::kOther) process.kind = ProcessKind::kHost;
  if (process.sortIndex == INT32_MAX) process.sortIndex = *pid;
  if (isNamedByKey) process.name = (process.kind == ProcessKind::kGpu ? "GPU " : "Process ") + key;
}

HostDivision divideByPlace(const Trace& trace, ImportedHost& file) {
  std::vector<JobPlace> places = placesByLabels(file);
  if (shareWithoutPlace(file, places) > 0.5) places = placesByArguments(trace, file);
  const double unplacedShare = shareWithoutPlace(file, places);
  if (unplacedShare > 0.5) return {};

  std::vector<JobPlace> distinct = places;
  std::erase_if(distinct, [](const JobPlace& place) { return !place.isKnown(); });
  std::sort(distinct.begin(), distinct.end());
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  const std::vector<uint32_t> ranks = ranksOf(distinct);
  std::map<uint32_t, size_t> memberOfRank;
  for (const uint32_t rank : ranks) memberOfRank[rank];
  // One rank's file is a host like any other.
  if (memberOfRank.size() < 2) return {};

  HostDivision division;
  for (auto& [rank, member] : memberOfRank) {
    member = division.members.size();
    division.members.push_back({rankName(rank), rank, file.host.worldSize});
  }
  size_t memberOfRest = 0;
  if (unplacedShare >= kLeastShareOfOwnHost) {
    memberOfRest = division.members.size();
    division.members.emplace_back();
  }
  for (size_t id = 0; id < places.size(); ++id) {
    if (!places[id].isKnown()) {
      division.memberOfProcess.push_back(memberOfRest);
      continue;
    }
    const auto at = std::lower_bound(distinct.begin(), distinct.end(), places[id]);
    division.memberOfProcess.push_back(
        memberOfRank[ranks[static_cast<size_t>(at - distinct.begin())]]);
    takeLabelOff(file.processes[id]);
  }
  return division;
}

}  // namespace

HostDivision divideAmongHosts(Trace& trace, ImportedHost& file) {
  if (std::vector<DividedHost> members = listedMembers(trace, file); !members.empty()) {
    return divideByList(std::move(members), file);
  }
  if (!file.members.empty()) return {std::move(file.members), std::move(file.memberOfProcess)};
  const bool mayHoldRanks =
      isAnyOf(file.host.format, {format::kJson, format::kPerfetto}) && file.processes.size() > 1;
  return mayHoldRanks ? divideByPlace(trace, file) : HostDivision();
}

}  // namespace tracelane
