#include "core/query/search.h"

#include <algorithm>

#include "core/base/ordering.h"
#include "core/base/text.h"

namespace tracelane {
namespace {

// Names are few, so each is tested once, and events only by their type.
std::vector<uint8_t> matchingTypes(const Trace& trace, std::string_view text) {
  enum : uint8_t { kMiss, kHit, kUntested };
  const std::string needle = foldCase(text);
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
    sortWith(page, std::less());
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

}  // namespace

SearchResult search(const Trace& trace, std::string_view text, const SearchRequest& request) {
  const std::vector<const Track*> tracks = tracksIn(trace, request.scope);
  const std::vector<uint8_t> matches = matchingTypes(trace, text);
  SearchResult result;
  result.density.resize(request.densityBins);
  if (std::find(matches.begin(), matches.end(), 1) == matches.end()) return result;

  const double binsPerPico = request.densityBins / static_cast<double>(trace.duration() + 1);
  EarliestHits earliest(request.limit == 0 ? 0 : uint64_t{request.offset} + request.limit);
  for (const Track* track : tracks) {
    for (uint32_t row = 0; row < track->rows.size(); ++row) {
      const auto visit = [&, isHit = matches.data()](const Block& block, uint32_t i,
                                                     uint32_t index) {
        if (isHit[block.type(i)] == 0) return;
        const Picos start = block.start(i) + track->shift;
        ++result.total;
        earliest.add(start, track->firstIdOfRow[row] + index);
        if (result.density.empty()) return;
        const auto bin =
            static_cast<size_t>(std::max(0.0, static_cast<double>(start) * binsPerPico));
        ++result.density[std::min(bin, result.density.size() - 1)];
      };
      forEachInBlocks(track->rows[row], eventsMeeting(*track, row, request.scope.range), visit);
    }
  }
  result.hits = earliest.page(request.offset);
  return result;
}

}  // namespace tracelane
