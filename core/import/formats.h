#pragma once

// The formats that can be read. Each is an entry NAME in formats.json, and a folder NAME beside
// this file that defines `FormatReader NAMEReader()`.

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "core/input/byte_sink.h"
#include "core/input/random_file.h"
#include "core/input/sniff.h"

namespace tracelane {

class HostDraft;

struct FormatReader {
  // `content` is what `sniff` made of the head.
  bool (*recognises)(Content content, std::string_view head) = nullptr;
  // A sink that fills the draft. It throws where the file gave nothing usable.
  std::unique_ptr<ByteSink> (*importer)(HostDraft& draft) = nullptr;
  // In its place, for a format that needs random access.
  void (*importInPlace)(HostDraft& draft, RandomFile& file) = nullptr;
  // For a format whose other files are no profiles: whether one that lies in a folder is.
  bool (*isConvincing)(std::string_view head) = nullptr;
};

struct Format : FormatReader {
  // Else it is about memory or programs alone, and belongs to the run that lies beside it.
  [[nodiscard]] bool holdsTimeline() const { return holds == "timeline"; }
  [[nodiscard]] bool holdsPrograms() const { return holds == "programs"; }
  // `isBare` says that the file is a source itself, with no wrapper.
  [[nodiscard]] std::unique_ptr<ByteSink> startImport(HostDraft& draft,
                                                      RandomFileOpener open = copyInMemory,
                                                      bool isBare = false) const;

  std::string_view name;
  std::string_view title;
  std::string_view holds;
  // Of its files' names, the usual one first. They only say which files are worth a look.
  std::vector<std::string_view> suffixes;
};

// In the order in which they are tried.
std::span<const Format> allFormats();
// Both give null for none.
const Format* recogniseFormat(Content content, std::string_view head);
const Format* formatNamed(std::string_view name);

}  // namespace tracelane
