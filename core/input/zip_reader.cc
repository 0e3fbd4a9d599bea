// Reads a zip from the front, by its local headers, so it needs no seeking and survives a cut.

#include <algorithm>
#include <utility>

#include "core/base/bytes.h"
#include "core/base/calendar.h"
#include "core/base/error.h"
#include "core/base/note_types.h"
#include "core/base/text.h"
#include "core/input/containers.h"
#include "core/input/inflater.h"

namespace tracelane {
namespace {

constexpr std::string_view kEntrySignature = "PK\3\4";
constexpr std::string_view kDescriptorSignature = "PK\7\10";
constexpr size_t kHeaderBytes = 30;
// A signature, a checksum and two sizes of up to eight bytes, then the next record's signature.
constexpr size_t kDescriptorLookahead = 28;
constexpr uint16_t kEncryptedFlag = 1;
constexpr uint16_t kSizeFollowsFlag = 8;
constexpr uint16_t kStored = 0;
constexpr uint16_t kDeflated = 8;

bool startsRecord(std::string_view bytes) {
  return bytes.starts_with(kEntrySignature) || bytes.starts_with("PK\1\2") ||
         bytes.starts_with("PK\5\6");
}

int64_t dosTimeToMillis(int time, int date) {
  return unixMillis(1980 + (date >> 9), (date >> 5) & 15, date & 31, time >> 11, (time >> 5) & 63,
                    (time & 31) * 2);
}

uint64_t zip64CompressedSize(std::string_view extra) {
  while (extra.size() >= 20) {
    if (load<uint16_t>(extra.data()) == 1) return load<uint64_t>(extra.data() + 12);
    extra.remove_prefix(std::min<size_t>(extra.size(), 4U + load<uint16_t>(extra.data() + 2)));
  }
  return UINT32_MAX;
}

class ZipReader final : public BufferedSink {
 public:
  ZipReader(EntryOpener open, ExpansionBudget& budget, Notes& notes)
      : open_(std::move(open)), inflater_(Inflater::Framing::kRaw, budget), notes_(&notes) {}

 private:
  enum class State : uint8_t { kHeader, kSized, kUnsizedDeflated, kUnsizedStored, kDescriptor };

  size_t consume(std::string_view bytes, bool /*atEnd*/) override {
    rest_ = bytes;
    endOffset_ = offset() + bytes.size();
    while (wantsMore() && advance()) {
    }
    return bytes.size() - rest_.size();
  }

  // False when it needs more bytes.
  bool advance() {
    switch (state_) {
      case State::kHeader:
        return readHeader();
      case State::kSized:
        return passSized();
      case State::kUnsizedDeflated:
        return passUnsizedDeflated();
      case State::kUnsizedStored:
        return passUnsizedStored();
      case State::kDescriptor:
        return skipDescriptor();
    }
    return false;
  }

  bool readHeader() {
    if (rest_.size() < kEntrySignature.size()) return false;
    if (!rest_.starts_with(kEntrySignature)) {
      if (!startsRecord(rest_)) damaged("a zip header is invalid");
      stop();
      return false;
    }
    if (rest_.size() < kHeaderBytes) return false;
    const auto word = [&](size_t at) { return load<uint16_t>(rest_.data() + at); };
    const size_t headerBytes = kHeaderBytes + word(26) + word(28);
    if (rest_.size() < headerBytes) return false;

    std::string name(rest_.substr(kHeaderBytes, word(26)));
    std::replace(name.begin(), name.end(), '\\', '/');
    const bool encrypted = (word(6) & kEncryptedFlag) != 0;
    std::optional<Error> refusal;
    if (encrypted || (word(8) != kStored && word(8) != kDeflated)) {
      refusal = Error("unsupported-compression",
                      "The zip entry " + excerpt(name) + " is " +
                          (encrypted ? "encrypted" : "packed by a method other than deflate") +
                          ". Unpack the archive and open the folder.",
                      position());
    }
    deflated_ = !refusal && word(8) == kDeflated;
    inflating_ = deflated_;
    inflater_.restart();
    sizeFollows_ = (word(6) & kSizeFollowsFlag) != 0;
    left_ = load<uint32_t>(rest_.data() + 18);
    if (left_ == UINT32_MAX) {
      left_ = zip64CompressedSize(rest_.substr(kHeaderBytes + word(26), word(28)));
    }
    state_ = State::kSized;
    if (sizeFollows_) state_ = deflated_ ? State::kUnsizedDeflated : State::kUnsizedStored;
    entry_ = open_(name, dosTimeToMillis(word(10), word(12)), refusal);
    rest_.remove_prefix(headerBytes);
    contentOffset_ = position();
    return true;
  }

  bool passSized() {
    std::string_view piece =
        rest_.substr(0, static_cast<size_t>(std::min<uint64_t>(left_, rest_.size())));
    rest_.remove_prefix(piece.size());
    left_ -= piece.size();
    if (!deflated_) entry_->write(piece);
    for (bool hungry = piece.empty(); inflating_ && !hungry && entry_->wantsMore();) {
      inflate(piece);
      hungry = inflater_.isHungry();
    }
    if (left_ == 0) closeEntry();
    return left_ == 0;
  }

  // Only the end of the deflate stream tells where the entry ends, so even unwanted ones inflate.
  bool passUnsizedDeflated() {
    inflate(rest_);
    if (inflating_) return !inflater_.isHungry();
    closeEntry();
    return true;
  }

  // The entry ends at a descriptor that states the size so far.
  bool passUnsizedStored() {
    if (rest_.size() < kDescriptorLookahead) return false;
    const size_t lastStart = rest_.size() - kDescriptorLookahead;
    size_t end = rest_.find(kDescriptorSignature);
    while (end <= lastStart && load<uint32_t>(rest_.data() + end + 8) !=
                                   static_cast<uint32_t>(position() + end - contentOffset_)) {
      end = rest_.find(kDescriptorSignature, end + 1);
    }
    const std::string_view content = rest_.substr(0, std::min(end, lastStart + 1));
    entry_->write(content);
    rest_.remove_prefix(content.size());
    if (end <= lastStart) closeEntry();
    return end <= lastStart;
  }

  bool skipDescriptor() {
    if (rest_.size() < kDescriptorLookahead) return false;
    const size_t narrowBytes = rest_.starts_with(kDescriptorSignature) ? 16 : 12;
    rest_.remove_prefix(narrowBytes + (startsRecord(rest_.substr(narrowBytes)) ? 0 : 8));
    state_ = State::kHeader;
    return true;
  }

  void inflate(std::string_view& input) {
    const Inflater::Status status = inflater_.step(input, *entry_);
    inflating_ = status == Inflater::Status::kMore;
    if (status != Inflater::Status::kDamaged) return;
    notes_->add(note::kDamagedData, contentOffset_, "a zip entry does not inflate");
    if (sizeFollows_) stop();
  }

  void closeEntry() {
    state_ = sizeFollows_ ? State::kDescriptor : State::kHeader;
    if (const auto entry = std::move(entry_)) entry->finish();
  }

  void close(std::string_view rest) override {
    if (wantsMore()) {
      notes_->add(note::kCutOff, offset() + rest.size(), "the zip archive ends early");
      if (state_ == State::kUnsizedStored) entry_->write(rest);
    }
    closeEntry();
  }

  void damaged(std::string_view why) { notes_->add(note::kDamagedData, position(), why); }
  [[nodiscard]] uint64_t position() const { return endOffset_ - rest_.size(); }

  EntryOpener open_;
  Inflater inflater_;
  Notes* notes_;
  std::string_view rest_;
  uint64_t endOffset_ = 0;
  State state_ = State::kHeader;
  std::unique_ptr<ByteSink> entry_;
  uint64_t contentOffset_ = 0;
  uint64_t left_ = 0;
  bool deflated_ = false;
  bool inflating_ = false;
  bool sizeFollows_ = false;
};

}  // namespace

std::unique_ptr<ByteSink> zipReader(EntryOpener open, ExpansionBudget& budget, Notes& notes) {
  return std::make_unique<ZipReader>(std::move(open), budget, notes);
}

}  // namespace tracelane
