// rocprofv3's own JSON: {"rocprofiler-sdk-tool": [PROCESS, ...]}. Of a process's metadata only its
// id is read, since its command line may have secrets.

#include <utility>

#include "core/base/names.h"
#include "core/base/note_types.h"
#include "core/base/text.h"
#include "core/import/importers.h"
#include "core/import/rocprof/process_records.h"

namespace tracelane {
namespace {

constexpr std::string_view kRootKey = "rocprofiler-sdk-tool";
// The root, that key, and a process.
constexpr size_t kProcessDepth = 3;

class RocprofImporter final : public JsonWalker {
 public:
  explicit RocprofImporter(HostDraft& draft) : draft_(&draft), timeline_(draft) {}

 private:
  // Within a process: its lists, and those of its objects of lists.
  bool enters(const Path& path, bool isArray) override {
    if (path.size() <= kProcessDepth) return path.size() == 1 || path[1] == kRootKey;
    const bool holdsLists =
        isAnyOf(path[kProcessDepth], {"strings", "buffer_records", "callback_records"});
    if (path.size() == kProcessDepth + 1) return isArray || holdsLists;
    return path.size() == kProcessDepth + 2 && holdsLists && isArray;
  }

  void onValue(const Path& path, JsonText value) override {
    if (path.size() <= kProcessDepth) return;
    const std::string& member = path[kProcessDepth];
    if (member == "metadata") process_.readMetadata(value);
    if (member == "agents") process_.readAgent(value);
    if (member == "kernel_symbols") process_.readKernelSymbol(value);
    if (path.size() < kProcessDepth + 3) return;
    const std::string& list = path[kProcessDepth + 1];
    if (member == "strings") {
      if (list == "buffer_records") process_.readKind(value);
      if (list == "marker_api") process_.readMarkerText(value);
    } else if (member == "buffer_records" && process_.readRecord(list, value)) {
      ++draft_->host.eventCount;
    } else {
      draft_->notes.add(note::kDataSkipped, {}, "records of " + excerpt(list));
    }
  }

  void onLeave(const Path& path) override {
    if (path.size() == kProcessDepth) std::exchange(process_, {}).addTo(timeline_, *draft_);
  }

  void onEnd(Ending ending, uint64_t offset) override {
    if (ending == Ending::kCutOff) reportCut(*draft_, offset);
    if (ending == Ending::kDamaged) reportDamage(*draft_, offset, "it is not valid JSON");
    timeline_.finish({});
    timeline_.divideIntoRanks({});
  }

  HostDraft* draft_;
  TimelineBuilder timeline_;
  ProcessRecords process_;
};

bool isRocprof(Content content, std::string_view head) {
  std::string_view rest = head.substr(0, 256);
  takePart(rest, "\"");
  return content == Content::kJson && rest.starts_with(kRootKey);
}

}  // namespace

FormatReader rocprofReader() { return {isRocprof, makeImporter<RocprofImporter>}; }

}  // namespace tracelane
