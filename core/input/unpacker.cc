#include "core/input/unpacker.h"

#include <algorithm>
#include <utility>

#include "core/base/limits.h"
#include "core/input/containers.h"

namespace tracelane {

// Holds back the head of a file until it can be recognised, then gets out of the way.
class Unpacker::Layer final : public ByteSink {
 public:
  Layer(Unpacker& unpacker, UnpackedFile file, size_t depth)
      : unpacker_(&unpacker), file_(std::move(file)), depth_(depth) {}

  char* reserve(size_t sizeBytes) override {
    if (inner_) return inner_->reserve(sizeBytes);
    // Not initialised, as an archive may hold very many small files.
    if (capacity_ < size_ + sizeBytes) {
      capacity_ = std::max(size_ + sizeBytes, 2 * capacity_);
      Buffer larger(new char[capacity_]);
      std::copy_n(head_.get(), size_, larger.get());
      head_ = std::move(larger);
    }
    return head_.get() + size_;
  }

  void commit(size_t sizeBytes) override {
    if (inner_) return inner_->commit(sizeBytes);
    if (recognised_) return;
    size_ += sizeBytes;
    if (size_ >= kSniffBytes) recognise();
  }

  void finish() override {
    if (!recognised_) recognise();
    if (inner_) inner_->finish();
  }

  [[nodiscard]] bool wantsMore() const override {
    return inner_ ? inner_->wantsMore() : !recognised_;
  }

 private:
  using Buffer = std::unique_ptr<char[]>;  // NOLINT(*-avoid-c-arrays)

  void recognise() {
    recognised_ = true;
    const Buffer owner = std::move(head_);
    const std::string_view bytes(owner.get(), size_);
    size_ = capacity_ = 0;
    file_.isBare = depth_ == 0;
    file_.budget = &unpacker_->budget_;
    file_.head = bytes.substr(0, kSniffBytes);
    file_.content = file_.refusal ? Content::kLockedEntry : sniff(file_.head);
    inner_ = unpacker_->sinkFor(file_, depth_);
    if (inner_) inner_->write(bytes);
  }

  Unpacker* unpacker_;
  UnpackedFile file_;
  size_t depth_;
  Buffer head_;
  size_t size_ = 0;
  size_t capacity_ = 0;
  bool recognised_ = false;
  std::unique_ptr<ByteSink> inner_;
};

Unpacker::Unpacker(FileOpener open, Notes& notes)
    : open_(std::move(open)),
      notes_(&notes),
      root_(std::make_unique<Layer>(*this, UnpackedFile(), 0)) {}

void Unpacker::commit(size_t sizeBytes) {
  budget_.countFileBytes(sizeBytes);
  root_->commit(sizeBytes);
}

std::unique_ptr<ByteSink> Unpacker::sinkFor(const UnpackedFile& file, size_t depth) {
  if (depth > kMaxLayers)
    throw limitExceeded("nested compression and archives", kMaxLayers, "layers");
  const auto unwrapped = [&] {
    UnpackedFile inner = file;
    inner.isOnlyGzipped = depth == 0 && file.content == Content::kGzip;
    return std::make_unique<Layer>(*this, std::move(inner), depth + 1);
  };
  const auto openEntry = [this, depth, folder = file.entryName](
                             const std::string& name, int64_t modifiedMs,
                             const std::optional<Error>& refusal) {
    if (++entryCount_ > kMaxArchiveEntries) {
      throw limitExceeded("archive entries", kMaxArchiveEntries, "entries");
    }
    UnpackedFile entry;
    entry.entryName = (folder.empty() ? "" : folder + "/") + (name.empty() ? "entry" : name);
    entry.modifiedMs = modifiedMs;
    entry.refusal = refusal;
    return std::make_unique<Layer>(*this, std::move(entry), depth + 1);
  };
  switch (file.content) {
    case Content::kGzip:
      return gzipReader(unwrapped(), budget_, *notes_);
    case Content::kZstd:
      return zstdReader(unwrapped(), budget_, *notes_);
    case Content::kZip:
      return zipReader(openEntry, budget_, *notes_);
    case Content::kTar:
      return tarReader(openEntry, *notes_);
    case Content::kUtf16Little:
    case Content::kUtf16Big:
      return utf16Reader(unwrapped(), file.content == Content::kUtf16Big, *notes_);
    default:
      return open_(file);
  }
}

}  // namespace tracelane
