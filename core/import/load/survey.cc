#include "core/import/load/survey.h"

#include <utility>

#include "core/base/note_types.h"

namespace tracelane {
namespace {

class Survey final : public ByteSink {
 public:
  Survey(SourceFile source, size_t index, std::vector<Candidate>& candidates)
      : source_(std::move(source)),
        index_(index),
        candidates_(&candidates),
        unpacker_([this](const UnpackedFile& file) { return list(file); }, notes_) {}

  char* reserve(size_t sizeBytes) override { return unpacker_.reserve(sizeBytes); }

  void commit(size_t sizeBytes) override {
    guarded([&] { unpacker_.commit(sizeBytes); });
  }

  void finish() override {
    guarded([&] { unpacker_.finish(); });
    // Damage that leaves nothing to recognise is the cause to report.
    const bool onlyScraps =
        count_ == 1 && candidates_->back().refusal && !candidates_->back().found;
    if (failed_ || notes_.all().empty() || (count_ > 0 && !onlyScraps)) return;
    if (onlyScraps) candidates_->pop_back();
    const Note& damage = notes_.all()[0];
    const bool cut = damage.type == &note::kCutOff;
    std::string message = "The file holds no events that can be read. It is ";
    message += cut ? "cut off" : "damaged";
    message += " at byte " + std::to_string(damage.offset.value_or(0)) + ": " + damage.detail;
    fail({cut ? "no-events" : "malformed", message + ". Copy it again.", damage.offset});
  }

  [[nodiscard]] bool wantsMore() const override { return !failed_ && unpacker_.wantsMore(); }

 private:
  std::unique_ptr<ByteSink> list(const UnpackedFile& file) {
    Candidate& candidate = candidates_->emplace_back(describeCandidate(source_, file));
    candidate.source = index_;
    candidate.ordinal = count_++;
    return nullptr;
  }

  template <class Work>
  void guarded(Work work) {
    try {
      if (!failed_) work();
    } catch (const Error& error) {
      fail(error);
    }
  }

  void fail(const Error& error) {
    failed_ = true;
    std::erase_if(*candidates_, [&](const Candidate& file) { return file.source == index_; });
    list({});
    candidates_->back().refusal = error;
  }

  SourceFile source_;
  size_t index_;
  std::vector<Candidate>* candidates_;
  size_t count_ = 0;
  bool failed_ = false;
  Notes notes_;
  Unpacker unpacker_;
};

}  // namespace

std::unique_ptr<ByteSink> surveyOf(SourceFile source, size_t index,
                                   std::vector<Candidate>& candidates) {
  return std::make_unique<Survey>(std::move(source), index, candidates);
}

}  // namespace tracelane
