#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/base/xspace_marks.h"
#include "core/import/host_draft.h"
#include "proto/xplane.pb.h"

namespace tracelane {

// A plane's name tables follow its events on the wire. So its types are first made with stand-ins
// for names and keys, and `resolve` puts the real ones in when the plane ends.
class PlaneNames {
 public:
  // An id below this is its own stand-in.
  static constexpr uint64_t kSmallIds = uint64_t{1} << 30;

  explicit PlaneNames(HostDraft& draft) : draft_(&draft), firstType_(draft.types().size()) {}

  StringId standIn(uint64_t metadataId);
  // For an argument of our own.
  StringId standInForKey(std::string_view key);
  RawArg toArg(const proto::XStat& stat, uint64_t offset);

  // These take an entry of the plane's maps, or one of its stats. False where it is malformed.
  bool addEventMetadata(std::string_view entry, uint64_t offset);
  bool addStatMetadata(std::string_view entry, uint64_t offset);
  bool addPlaneStat(std::string_view stat, uint64_t offset);

  void resolve(Process& process, bool hasLines);

  [[nodiscard]] TypeId firstType() const { return firstType_; }

 private:
  struct EventMetadata {
    StringId name = kEmptyString;
    StringId displayName = kEmptyString;
    StringId category = kEmptyString;
    char phase = 'X';
    std::vector<RawArg> stats;
  };

  [[nodiscard]] uint64_t idOf(StringId standIn) const;
  StringId statName(StringId standIn);
  ArgTag resolved(ArgTag tag);
  RawArg resolved(RawArg arg);
  void applyMetadata(EventType& type, const EventMetadata& metadata);
  StringId placeholder(std::string_view what, uint64_t id);

  HostDraft* draft_;
  TypeId firstType_;
  std::unordered_map<uint64_t, StringId> largeStandIns_;
  std::vector<uint64_t> largeIds_;
  std::unordered_map<uint64_t, EventMetadata> events_;
  EventTypes::TextTable statNames_;
  std::unordered_map<uint64_t, StatMark> statMarks_;
  std::vector<RawArg> planeStats_;
  bool namesMissing_ = false;
};

}  // namespace tracelane
