#include <utility>

#include "core/base/note_types.h"
#include "core/input/containers.h"
#include "core/input/inflater.h"

namespace tracelane {
namespace {

class GzipReader final : public BufferedSink {
 public:
  GzipReader(std::unique_ptr<ByteSink> out, ExpansionBudget& budget, Notes& notes)
      : out_(std::move(out)), inflater_(Inflater::Framing::kGzip, budget), notes_(&notes) {}

  [[nodiscard]] bool wantsMore() const override {
    return BufferedSink::wantsMore() && out_->wantsMore();
  }

 private:
  size_t consume(std::string_view bytes, bool /*atEnd*/) override {
    std::string_view rest = bytes;
    while (wantsMore()) {
      if (!inMember_) {
        // Tape and block writers pad with zeros.
        while (rest.starts_with('\0')) rest.remove_prefix(1);
        if (rest.empty()) break;
        inflater_.restart();
      }
      const Inflater::Status status = inflater_.step(rest, *out_);
      inMember_ = status == Inflater::Status::kMore;
      if (status == Inflater::Status::kDamaged) {
        notes_->add(note::kDamagedData, offset() + bytes.size() - rest.size(),
                    std::string("gzip reports \"") + inflater_.reason() + "\"");
        stop();
      } else if (inMember_ && inflater_.isHungry()) {
        break;
      }
    }
    return bytes.size();
  }

  void close(std::string_view /*rest*/) override {
    if (inMember_ && out_->wantsMore()) {
      notes_->add(note::kCutOff, offset(), "its gzip data ends early");
    }
    out_->finish();
  }

  std::unique_ptr<ByteSink> out_;
  Inflater inflater_;
  Notes* notes_;
  bool inMember_ = false;
};

}  // namespace

std::unique_ptr<ByteSink> gzipReader(std::unique_ptr<ByteSink> out, ExpansionBudget& budget,
                                     Notes& notes) {
  return std::make_unique<GzipReader>(std::move(out), budget, notes);
}

}  // namespace tracelane
