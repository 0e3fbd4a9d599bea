#include <algorithm>

#include "core/base/text.h"
#include "core/input/sniff.h"

namespace tracelane {
namespace {

std::string describeStart(std::string_view head) {
  constexpr std::string_view kHex = "0123456789abcdef";
  const std::string_view line =
      trimmed(head).substr(0, std::min<size_t>(40, trimmed(head).find('\n')));
  if (std::all_of(line.begin(), line.end(), [](char c) { return c >= ' ' && c < 0x7f; })) {
    return "the text \"" + std::string(line) + "\"";
  }
  std::string bytes = "the bytes";
  for (const char byte : head.substr(0, 8)) {
    bytes += {' ', kHex[static_cast<uint8_t>(byte) >> 4], kHex[byte & 15]};
  }
  return bytes;
}

}  // namespace

Error refusal(Content content, std::string_view head) {
  switch (content) {
    case Content::kEmpty:
      return {"empty-file",
              "The file is empty. The job may have died before the profiler wrote it, or a copy "
              "failed. Copy it again, or record a new profile.",
              0};
    case Content::kWebPage:
      return {"web-page",
              "This is a web page (HTML or XML), not a profile. The download probably saved a "
              "sign-in, preview or error page. Download the raw file instead.",
              0};
    case Content::kLfsPointer:
      return {"lfs-pointer",
              "This is a Git LFS pointer, not the profile it stands for. Run `git lfs pull`, or "
              "download the raw file.",
              0};
    case Content::kTextConverted:
      return {"text-converted",
              "This XSpace is damaged beyond repair: it went through a text conversion, which "
              "replaced bytes that are not UTF-8 or changed its line ends. Copy the original "
              "again as a binary file.",
              contains(head, kReplacementCharacter) ? head.find(kReplacementCharacter) : 0};
    case Content::kEventsFile:
      return {"events-file",
              "This is a TensorBoard events file, which holds summaries and no profile. Open the "
              "logdir itself, or a .xplane.pb file under plugins/profile in it.",
              0};
    case Content::kPerfetto:
      return {"perfetto-trace",
              "This looks like a Perfetto trace, but one without track events or GPU work, such as "
              "a trace of the kernel alone. Open it in Perfetto.",
              0};
    case Content::kNsight:
      return {"nsight-report",
              "This is an Nsight Systems report, whose format is closed. Convert it with `nsys "
              "export --type sqlite -o report.sqlite report.nsys-rep`, and open that.",
              0};
    case Content::kPickle:
      return {"not-a-snapshot",
              "This is a Python pickle, but no memory snapshot. Nothing in it was run. Record one "
              "with torch.cuda.memory._record_memory_history() and _dump_snapshot().",
              0};
    case Content::kRiegeli:
      return {"riegeli-file",
              "This is a Riegeli record file, such as .xplane.riegeli. Open the run's .xplane.pb "
              "or .trace.json.gz if it has one, or record again with `tracelane capture`.",
              0};
    case Content::kStoredResult:
      return {"stored-result",
              "This is not a trace, and looks like one tool's stored result (an overview page, "
              "op or kernel statistics, a memory profile). Open the .xplane.pb, .trace or "
              ".trace.json.gz file beside it, or the whole folder.",
              0};
    case Content::kOtherCompression:
      return {"unsupported-compression",
              "This file is packed with xz, bzip2, lz4, 7-Zip or RAR. Unpack it first: gzip, zstd, "
              "zip and tar are read directly.",
              0};
    default:
      return {"unknown-format",
              "This is not a profile that Tracelane knows: it starts with " + describeStart(head) +
                  ". Open an XSpace (.xplane.pb), Chrome trace JSON or another of the formats that "
                  "the manual lists.",
              0};
  }
}

}  // namespace tracelane
