#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "core/base/notes.h"
#include "core/input/byte_sink.h"
#include "core/input/inflater.h"
#include "core/input/sniff.h"

namespace tracelane {

// A file with all its wrappers removed.
struct UnpackedFile {
  // Its name inside the archives that hold it. Empty if there are none.
  std::string entryName;
  int64_t modifiedMs = 0;
  Content content = Content::kUnknown;
  std::string_view head;
  // Its only wrapper is one layer of gzip.
  bool isOnlyGzipped = false;
  // It has no wrapper at all.
  bool isBare = false;
  // For a format that holds compressed data of its own.
  ExpansionBudget* budget = nullptr;
  // For kLockedEntry.
  std::optional<Error> refusal;
};

// Peels gzip, zstd, zip, tar and UTF-16 off a file, in any order, and offers each file found
// inside.
class Unpacker final : public ByteSink {
 public:
  // Gives the sink for a file, or null to skip it.
  using FileOpener = std::function<std::unique_ptr<ByteSink>(const UnpackedFile&)>;

  Unpacker(FileOpener open, Notes& notes);

  char* reserve(size_t sizeBytes) override { return root_->reserve(sizeBytes); }
  void commit(size_t sizeBytes) override;
  void finish() override { root_->finish(); }
  [[nodiscard]] bool wantsMore() const override { return root_->wantsMore(); }

 private:
  class Layer;

  std::unique_ptr<ByteSink> sinkFor(const UnpackedFile& file, size_t depth);

  FileOpener open_;
  Notes* notes_;
  ExpansionBudget budget_;
  size_t entryCount_ = 0;
  std::unique_ptr<ByteSink> root_;
};

}  // namespace tracelane
