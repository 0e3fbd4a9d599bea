#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace tracelane {

// Takes a file in chunks that may end anywhere. The writer fills the sink's own buffer, which saves
// a copy at every layer.
class ByteSink {
 public:
  ByteSink() = default;
  ByteSink(const ByteSink&) = delete;
  ByteSink& operator=(const ByteSink&) = delete;
  ByteSink(ByteSink&&) = delete;
  ByteSink& operator=(ByteSink&&) = delete;
  virtual ~ByteSink() = default;

  virtual char* reserve(size_t sizeBytes) = 0;
  // The first `sizeBytes` of the reserved buffer are filled.
  virtual void commit(size_t sizeBytes) = 0;
  // Called once, also after the sink has had enough.
  virtual void finish() = 0;
  [[nodiscard]] virtual bool wantsMore() const = 0;

  void write(std::string_view bytes);
};

// A sink that keeps what its parser could not use yet, and offers it again with more.
class BufferedSink : public ByteSink {
 public:
  // This many zero bytes follow what `consume` is given, so hot loops may read ahead.
  static constexpr size_t kPaddingBytes = 64;

  char* reserve(size_t sizeBytes) final;
  void commit(size_t sizeBytes) final;
  void finish() final;
  [[nodiscard]] bool wantsMore() const override { return !stopped_; }

 protected:
  // Returns how many bytes it used.
  virtual size_t consume(std::string_view bytes, bool atEnd) = 0;
  // `rest` is what the last `consume` left.
  virtual void close(std::string_view rest) = 0;

  // Of the first byte that is not used yet.
  [[nodiscard]] uint64_t offset() const { return offset_; }
  void stop() { stopped_ = true; }
  // Offers all that it holds, and says whether all was used.
  bool drain();
  // Once drained: the next bytes are from there on.
  void skipTo(uint64_t offset) { offset_ = offset; }

 private:
  void offer(bool atEnd);

  std::vector<char> buffer_;
  size_t size_ = 0;
  size_t retrySize_ = 0;
  uint64_t offset_ = 0;
  bool stopped_ = false;
};

}  // namespace tracelane
