#include "core/input/inflater.h"

#include <new>

#include "core/base/limits.h"

namespace tracelane {
namespace {

// Small enough that the parser finds the output still in the cache.
constexpr uInt kPieceBytes = 256 << 10;
// With this, zlib tells gzip from its own framing.
constexpr int kGzipWindowBits = 32 + MAX_WBITS;

}  // namespace

void ExpansionBudget::countInflatedBytes(size_t sizeBytes) {
  inflatedBytes_ += sizeBytes;
  if (inflatedBytes_ > kExpansionAllowanceBytes + fileBytes_ * kMaxExpansionRatio) {
    throw limitExceeded("expansion by decompression", kMaxExpansionRatio, "times", fileBytes_);
  }
}

Inflater::Inflater(Framing framing, ExpansionBudget& budget) : budget_(&budget) {
  const int windowBits = framing == Framing::kGzip ? kGzipWindowBits : -MAX_WBITS;
  if (inflateInit2(&stream_, windowBits) != Z_OK) throw std::bad_alloc();
}

Inflater::~Inflater() { inflateEnd(&stream_); }

Inflater::Status Inflater::step(std::string_view& input, ByteSink& out) {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): zlib only reads it.
  stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(input.data()));
  stream_.avail_in = static_cast<uInt>(input.size());
  stream_.next_out = reinterpret_cast<Bytef*>(out.reserve(kPieceBytes));
  stream_.avail_out = kPieceBytes;
  const int result = inflate(&stream_, Z_NO_FLUSH);
  if (result == Z_MEM_ERROR) throw std::bad_alloc();
  input.remove_prefix(input.size() - stream_.avail_in);
  budget_->countInflatedBytes(kPieceBytes - stream_.avail_out);
  out.commit(kPieceBytes - stream_.avail_out);
  if (result == Z_STREAM_END) return Status::kEnded;
  return result == Z_OK || result == Z_BUF_ERROR ? Status::kMore : Status::kDamaged;
}

void Inflater::restart() { inflateReset(&stream_); }

}  // namespace tracelane
