// The table NVTX_EVENTS: the program's own ranges, its framework's ops, and NCCL's calls.

#include "core/base/text.h"
#include "core/import/importers.h"
#include "core/import/nsight/nsight_export.h"

namespace tracelane {
namespace {

enum NvtxType : uint8_t {
  kMark = 34,
  kThreadName = 39,
  kPushedRange = 59,
  kStartedRange = 60,
  // The same three, from a text file.
  kImportedMark = 65,
  kImportedPushedRange = 70,
  kImportedStartedRange = 71,
};

// The layouts of binary payloads, as far as NCCL's go.
class PayloadSchemas {
 public:
  explicit PayloadSchemas(ExportTables& tables) {
    tables.scan("NVTX_PAYLOAD_SCHEMA_ENTRIES", {"schemaId", "name", "offset"}, [&](SqliteRow row) {
      Offsets& offsets = schemas_[row[0].bits()];
      const std::string_view name = row[1].text;
      if (name == "Message size [bytes]") offsets.bytes = row[2].bits();
      if (name == "Rank") offsets.rank = row[2].bits();
      if (name == "No. of ranks") offsets.rankCount = row[2].bits();
      if (name == "NCCL communicator ID") offsets.communicator = row[2].bits();
    });
  }

  [[nodiscard]] NcclPayload read(std::string_view blob) const {
    constexpr size_t kHeaderBytes = 32;
    constexpr size_t kSchemaAt = 8;
    if (blob.size() < kHeaderBytes) return {};
    const auto schema = schemas_.find(load<uint32_t>(blob.data() + kSchemaAt));
    if (schema == schemas_.end()) return {};
    const std::string_view body = blob.substr(kHeaderBytes);
    const auto field = [&]<class Number>(uint64_t offset, Number absent) {
      return offset < body.size() && body.size() - offset >= sizeof absent
                 ? load<Number>(body.data() + offset)
                 : absent;
    };
    const Offsets& offsets = schema->second;
    // Figures beyond any job are damage, and would overflow when they are multiplied.
    return {field(offsets.bytes, int64_t{-1}) % (int64_t{1} << 40),
            field(offsets.rank, int32_t{-1}), field(offsets.rankCount, int32_t{-1}) % (1 << 20),
            field(offsets.communicator, uint64_t{0})};
  }

 private:
  struct Offsets {
    uint64_t bytes = UINT64_MAX;
    uint64_t rank = UINT64_MAX;
    uint64_t rankCount = UINT64_MAX;
    uint64_t communicator = UINT64_MAX;
  };

  std::map<uint64_t, Offsets> schemas_;
};

class RangeReader {
 public:
  explicit RangeReader(NsightExport& file) : file_(&file), schemas_(file.tables) {}

  std::vector<OpenRange> read() && {
    file_->tables.scan("NVTX_EVENTS",
                       {"start", "end", "eventType", "text", "textId", "globalTid", "endGlobalTid",
                        "binaryData", "jsonText", "int64Value", "uint64Value", "int32Value",
                        "uint32Value", "doubleValue", "floatValue"},
                       [&](SqliteRow row) { add(row); });
    file_->nccl.joinGroups(file_->draft.strings());
    return std::move(open_);
  }

 private:
  enum Column : uint8_t {
    kStart,
    kEnd,
    kType,
    kText,
    kTextId,
    kThread,
    kEndThread,
    kBlob,
    kJson,
    kFirstNumber
  };

  // Gives it if it is a whole number.
  std::optional<int64_t> addPayload(SqliteRow row) {
    if (!row[kJson].text.empty())
      file_->args.text(payloadKey_, internText(file_->draft, row[kJson].text, 0));
    for (const SqliteCell& cell : row.subspan(kFirstNumber)) {
      if (cell.kind == SqliteFile::Cell::kFloat) file_->args.number(payloadKey_, cell.real);
      if (cell.kind != SqliteFile::Cell::kInteger) continue;
      file_->args.integer(payloadKey_, cell.integer);
      return cell.integer;
    }
    return {};
  }

  void add(SqliteRow row) {
    NsightExport& file = *file_;
    const int64_t type = row[kType].isNull() ? int64_t{kPushedRange} : row[kType].integer;
    const std::string_view text = row[kText].isNull() && !row[kTextId].isNull()
                                      ? file.tables.text(row[kTextId].integer)
                                      : row[kText].text;
    const uint64_t thread = row[kThread].bits();
    if (type == kThreadName) file.thread(thread).name = excerpt(text);
    const bool isMark = type == kMark || type == kImportedMark;
    const bool mayOverlap = type == kStartedRange || type == kImportedStartedRange;
    if (!row[kStart].isNumber() ||
        !(isMark || mayOverlap || type == kPushedRange || type == kImportedPushedRange))
      return;

    file.args.clear();
    const RangeName range = readRangeName(text, addPayload(row));
    EventHead head =
        file.words.headOfRange(range, internText(file.draft, range.name, 0), file.args);
    const int64_t startNs = row[kStart].integer;
    if (text.starts_with("nccl")) {
      const NcclPayload payload = schemas_.read(row[kBlob].text);
      if (payload.bytes >= 0) file.args.integer(file.words.bytes, payload.bytes);
      file.nccl.add(thread, NsightExport::pidOf(thread),
                    {startNs, row[kEnd].integer, head.name, payload});
    }

    TimelineBuilder::Lane* lane = &file.thread(thread);
    // A step holds its thread's work, however it was marked.
    const bool staysOnThread = row[kEndThread].isNull() || row[kEndThread].bits() == thread;
    if (mayOverlap && !(staysOnThread && (range.step || text.starts_with("ProfilerStep")))) {
      lane = &file.timeline.lane(*lane->group, 0, TrackKind::kAsync);
      lane->name = "NVTX ranges";
      head.phase = 'b';
    }
    if (isMark) head.phase = 'i';
    if (isMark || row[kEnd].isNumber()) {
      file.add(*lane, startNs, isMark ? startNs : row[kEnd].integer, head);
    } else {
      open_.push_back({lane, startNs, head, file.args.items});
    }
  }

  NsightExport* file_;
  PayloadSchemas schemas_;
  StringId payloadKey_ = file_->draft.strings().intern("payload");
  std::vector<OpenRange> open_;
};

}  // namespace

std::vector<OpenRange> readRanges(NsightExport& file) { return RangeReader(file).read(); }

}  // namespace tracelane
