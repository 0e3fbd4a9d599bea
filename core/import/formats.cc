#include "core/import/formats.h"

#include "core/import/format_list.h"

namespace tracelane {

namespace {

// Takes no bytes where the file can be read in place, and else copies them.
class InPlaceImport final : public BufferedSink {
 public:
  InPlaceImport(const Format& format, HostDraft& draft, std::unique_ptr<RandomFile> file)
      : format_(&format), draft_(&draft), file_(std::move(file)) {
    if (file_->isInPlace()) stop();
  }

 private:
  size_t consume(std::string_view bytes, bool /*atEnd*/) override {
    file_->append(bytes);
    return bytes.size();
  }
  void close(std::string_view /*rest*/) override { format_->importInPlace(*draft_, *file_); }

  const Format* format_;
  HostDraft* draft_;
  std::unique_ptr<RandomFile> file_;
};

}  // namespace

std::unique_ptr<ByteSink> Format::startImport(HostDraft& draft, RandomFileOpener open,
                                              bool isBare) const {
  return importer != nullptr ? importer(draft)
                             : std::make_unique<InPlaceImport>(*this, draft, open(isBare));
}

std::span<const Format> allFormats() {
  static const std::vector<Format> kFormats = listFormats();
  return kFormats;
}

const Format* recogniseFormat(Content content, std::string_view head) {
  for (const Format& format : allFormats()) {
    if (format.recognises(content, head)) return &format;
  }
  return nullptr;
}

const Format* formatNamed(std::string_view name) {
  for (const Format& format : allFormats()) {
    if (format.name == name) return &format;
  }
  return nullptr;
}

}  // namespace tracelane
