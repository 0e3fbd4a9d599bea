#include <zlib.h>

#include <new>
#include <utility>

#include "core/export/exporter.h"

namespace tracelane {
namespace {

constexpr int kGzipWindowBits = 16 + MAX_WBITS;
constexpr int kMemoryLevel = 8;
constexpr int kCompressionLevel = 3;

class GzipExporter final : public Exporter {
 public:
  explicit GzipExporter(std::unique_ptr<Exporter> plain) : plain_(std::move(plain)) {
    if (deflateInit2(&stream_, kCompressionLevel, Z_DEFLATED, kGzipWindowBits, kMemoryLevel,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  ~GzipExporter() override { deflateEnd(&stream_); }

  std::string next() override {
    std::string out(kPieceBytes, '\0');
    stream_.next_out = reinterpret_cast<Bytef*>(out.data());
    stream_.avail_out = kPieceBytes;
    while (!finished_ && stream_.avail_out > 0) {
      if (stream_.avail_in == 0 && !inputEnded_) {
        input_ = plain_->next();
        inputEnded_ = input_.empty();
        stream_.next_in = reinterpret_cast<Bytef*>(input_.data());
        stream_.avail_in = static_cast<uInt>(input_.size());
      }
      finished_ = deflate(&stream_, inputEnded_ ? Z_FINISH : Z_NO_FLUSH) == Z_STREAM_END;
    }
    out.resize(kPieceBytes - stream_.avail_out);
    return out;
  }

 private:
  std::unique_ptr<Exporter> plain_;
  z_stream stream_{};
  std::string input_;
  bool inputEnded_ = false;
  bool finished_ = false;
};

}  // namespace

std::unique_ptr<Exporter> gzipped(std::unique_ptr<Exporter> plain) {
  return std::make_unique<GzipExporter>(std::move(plain));
}

}  // namespace tracelane
