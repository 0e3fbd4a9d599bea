#include <zstd.h>
#include <zstd_errors.h>

#include <new>
#include <utility>

#include "core/base/limits.h"
#include "core/base/note_types.h"
#include "core/input/containers.h"
#include "core/input/inflater.h"

namespace tracelane {
namespace {

class ZstdReader final : public BufferedSink {
 public:
  ZstdReader(std::unique_ptr<ByteSink> out, ExpansionBudget& budget, Notes& notes)
      : out_(std::move(out)), budget_(&budget), notes_(&notes) {
    if (!decoder_) throw std::bad_alloc();
  }

  [[nodiscard]] bool wantsMore() const override {
    return BufferedSink::wantsMore() && out_->wantsMore();
  }

 private:
  size_t consume(std::string_view bytes, bool /*atEnd*/) override {
    ZSTD_inBuffer input{bytes.data(), bytes.size(), 0};
    const size_t pieceBytes = ZSTD_DStreamOutSize();
    for (bool mayHoldMore = false; wantsMore() && (input.pos < input.size || mayHoldMore);) {
      ZSTD_outBuffer piece{out_->reserve(pieceBytes), pieceBytes, 0};
      const size_t result = ZSTD_decompressStream(decoder_.get(), &piece, &input);
      budget_->countInflatedBytes(piece.pos);
      out_->commit(piece.pos);
      inFrame_ = result != 0 && ZSTD_isError(result) == 0;
      mayHoldMore = inFrame_ && piece.pos == piece.size;
      if (ZSTD_isError(result) != 0) fail(result, offset() + input.pos);
    }
    return bytes.size();
  }

  void fail(size_t result, uint64_t position) {
    constexpr uint64_t kMostWindowMib = 128;
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation) throw std::bad_alloc();
    if (ZSTD_getErrorCode(result) == ZSTD_error_frameParameter_windowTooLarge) {
      throw limitExceeded("zstd's window, which --long sets", kMostWindowMib, "MiB", position);
    }
    notes_->add(note::kDamagedData, position,
                std::string("zstd reports \"") + ZSTD_getErrorName(result) + "\"");
    stop();
  }

  void close(std::string_view /*rest*/) override {
    if (inFrame_ && out_->wantsMore())
      notes_->add(note::kCutOff, offset(), "its zstd data ends early");
    out_->finish();
  }

  std::unique_ptr<ZSTD_DStream, size_t (*)(ZSTD_DStream*)> decoder_{ZSTD_createDStream(),
                                                                    ZSTD_freeDStream};
  std::unique_ptr<ByteSink> out_;
  ExpansionBudget* budget_;
  Notes* notes_;
  bool inFrame_ = false;
};

}  // namespace

std::unique_ptr<ByteSink> zstdReader(std::unique_ptr<ByteSink> out, ExpansionBudget& budget,
                                     Notes& notes) {
  return std::make_unique<ZstdReader>(std::move(out), budget, notes);
}

}  // namespace tracelane
