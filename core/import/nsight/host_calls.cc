// The calls of CUDA, its libraries and the operating system.

#include "core/base/names.h"
#include "core/base/numbers.h"
#include "core/import/importers.h"
#include "core/import/nsight/nsight_export.h"

namespace tracelane {
namespace {

// "cudaLaunchKernel_v7000" and "cudaMemcpyAsync_ptsz_v7000" are the calls that other profilers name
// without the ending.
std::string_view withoutVersion(std::string_view name) {
  const size_t at = name.rfind("_v");
  if (at != std::string_view::npos && parseUnsigned(name.substr(at + 2))) name = name.substr(0, at);
  return endsWithAny(name, {"_ptsz", "_ptds"}) ? name.substr(0, name.rfind('_')) : name;
}

void readRuntime(NsightExport& file) {
  enum Column : uint8_t { kStart, kEnd, kThread, kName, kCorrelation, kClass };
  constexpr int64_t kDriverClass = 1;
  KeyTable names;
  file.tables.scan(
      "CUPTI_ACTIVITY_KIND_RUNTIME",
      {"start", "end", "globalTid", "nameId", "correlationId", "eventClass"}, [&](SqliteRow row) {
        if (names.slot(row[kName].bits()) == nullptr) {
          names.add(
              row[kName].bits(),
              internText(file.draft, withoutVersion(file.tables.text(row[kName].integer)), 0));
        }
        const uint64_t thread = row[kThread].bits();
        file.args.clear();
        if (!row[kCorrelation].isNull())
          file.args.integer(file.words.correlation, row[kCorrelation].integer);
        file.nccl.noteLaunch(thread, row[kStart].integer,
                             pairKey(NsightExport::pidOf(thread), row[kCorrelation].bits()));
        const StringId category =
            row[kClass].integer == kDriverClass ? file.words.driverCall : file.words.runtimeCall;
        file.add(file.thread(thread), row[kStart].integer, row[kEnd].integer,
                 {names.find(row[kName].bits()), category});
      });
}

void readNamedCalls(NsightExport& file, std::string_view table, std::string_view category) {
  const StringId categoryId = file.draft.strings().intern(category);
  file.args.clear();
  file.tables.scan(table, {"start", "end", "globalTid", "nameId"}, [&](SqliteRow row) {
    file.add(file.thread(row[2].bits()), row[0].integer, row[1].integer,
             {file.tables.name(row[3].integer), categoryId});
  });
}

}  // namespace

void readHostCalls(NsightExport& file) {
  readRuntime(file);
  readNamedCalls(file, "CUBLAS_EVENTS", "cublas");
  readNamedCalls(file, "CUDNN_EVENTS", "cudnn");
  readNamedCalls(file, "OSRT_API", "os_runtime");
  readNamedCalls(file, "CUPTI_ACTIVITY_KIND_OVERHEAD", "overhead");
  readNamedCalls(file, "PROFILER_OVERHEAD", "overhead");
}

}  // namespace tracelane
