#include "core/query/search.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/query/row_scan.h"
#include "core/store/timings.h"

namespace tracelane {
namespace {

// Names are few, so each is tested once, and events only by their type.
std::vector<uint8_t> matchingTypes(const Trace& trace, std::string_view text) {
  enum : uint8_t { kMiss, kHit, kUntested };
  const std::string needle = foldCase(trimmed(text));
  std::vector<uint8_t> ofName(trace.strings.size(), kUntested);
  std::vector<uint8_t> ofType(trace.types.size());
  for (TypeId type = 0; type < ofType.size(); ++type) {
    const StringId name = trace.types.name(type);
    if (ofName[name] == kUntested)
      ofName[name] = contains(foldCase(trace.strings[name]), needle) ? kHit : kMiss;
    ofType[type] = ofName[name];
  }
  return ofType;
}

// Keeps the earliest hits, in memory proportional to how many are wanted.
class EarliestHits {
 public:
  explicit EarliestHits(uint64_t wanted)
      : wanted_(wanted), latestUseful_(wanted > 0 ? kForever : -kForever) {}

  void add(Picos start, EventId id) {
    if (start > latestUseful_) return;
    hits_.emplace_back(start, id);
    if (hits_.size() < 2 * wanted_) return;
    const auto last = hits_.begin() + static_cast<ptrdiff_t>(wanted_ - 1);
    std::nth_element(hits_.begin(), last, hits_.end());
    latestUseful_ = last->first;
    hits_.erase(last + 1, hits_.end());
  }

  std::vector<EventId> page(uint32_t offset) {
    if (offset >= hits_.size()) return {};
    const auto first = hits_.begin() + static_cast<ptrdiff_t>(offset);
    const auto last =
        hits_.begin() + static_cast<ptrdiff_t>(std::min<uint64_t>(hits_.size(), wanted_));
    std::nth_element(hits_.begin(), first, hits_.end());
    std::nth_element(first, last, hits_.end());
    std::vector page(first, last);
    std::sort(page.begin(), page.end());
    std::vector<EventId> ids;
    ids.reserve(page.size());
    for (const auto& hit : page) ids.push_back(hit.second);
    return ids;
  }

 private:
  uint64_t wanted_;
  Picos latestUseful_;
  std::vector<std::pair<Picos, EventId>> hits_;
};

class SearchJob {
 public:
  SearchJob(const Trace& trace, std::string_view text, const SearchRequest& request)
      : scan_(tracksIn(trace, request.scope), request.scope.range),
        isHitByType_(matchingTypes(trace, text)),
        test_(request.test),
        offset_(request.offset),
        binsPerPico_(request.densityBins / static_cast<double>(trace.duration() + 1)),
        earliest_(request.limit == 0 ? 0 : uint64_t{request.offset} + request.limit) {
    result_.density.resize(request.densityBins);
  }

  SearchResult run() {
    if (std::find(isHitByType_.begin(), isHitByType_.end(), 1) == isHitByType_.end())
      return result_;
    scan_.run([this](const Track& track, uint32_t row, IndexRange indexes) {
      const auto visit = [&, isHit = isHitByType_.data()](const EventTiming& event) {
        if (isHit[event.type()] == 0) return;
        if (test_ && !test_(track, eventOf(track, row, event))) return;
        add(event.start() + track.shift, track.firstIdOfRow[row] + event.index());
      };
      forEachTiming(track.rows[row], indexes, visit);
    });
    result_.hits = earliest_.page(offset_);
    return result_;
  }

 private:
  [[gnu::always_inline]] void add(Picos start, EventId id) {
    ++result_.total;
    earliest_.add(start, id);
    if (result_.density.empty()) return;
    const auto bin = static_cast<size_t>(std::max(0.0, static_cast<double>(start) * binsPerPico_));
    ++result_.density[std::min(bin, result_.density.size() - 1)];
  }

  RowScan scan_;
  std::vector<uint8_t> isHitByType_;
  EventTest test_;
  uint32_t offset_;
  double binsPerPico_;
  EarliestHits earliest_;
  SearchResult result_;
};

}  // namespace

SearchResult search(const Trace& trace, std::string_view text, const SearchRequest& request,
                    Checkpoint* checkpoint) {
  return resumeOrStart<SearchJob>(checkpoint, trace, text, request)->run();
}

}  // namespace tracelane
