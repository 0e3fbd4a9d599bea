#include "core/import/json/span_pairer.h"

#include <map>

#include "core/base/note_types.h"
#include "core/base/ordering.h"

namespace tracelane {
namespace {

constexpr uint32_t kUnpaired = UINT32_MAX;
constexpr size_t kDeepestNameSearch = 64;
constexpr size_t kMostMergedArgs = 256;

bool isBegin(uint32_t phase) { return phase == 'B' || phase == 'b' || phase == 'S'; }

}  // namespace

void SpanPairer::add(const JsonEvent& event, Picos time, JsonTracks::Thread& thread, StringId stack,
                     uint64_t offset) {
  marks_.add(time, 0, event.head, event.args, event.shapeHash, *encoder_, draft_->types());
  origins_.push_back({&thread, stack, offset});
}

void SpanPairer::finish(Picos traceEnd, const std::function<void(const Span&)>& emit) {
  const std::span marks = marks_.events();
  const std::vector<uint32_t> order = sortedIndexes(
      marks.size(), [&](uint32_t a, uint32_t b) { return marks[a].start < marks[b].start; });
  const std::vector<uint32_t> partner = match(order);

  std::vector<RawArg> args;
  for (const uint32_t mark : order) {
    const EventHead head = typeOf(mark);
    const bool begins = isBegin(head.phase);
    if (!begins && partner[mark] != kUnpaired) continue;
    args.clear();
    mergeArgs(mark, args);
    Picos end = begins ? traceEnd : marks[mark].start;
    if (partner[mark] == kUnpaired) {
      draft_->notes.add(begins ? note::kBeginWithoutEnd : note::kEndWithoutBegin,
                        origins_[mark].offset, draft_->strings()[head.name]);
    } else {
      end = marks[partner[mark]].start;
      mergeArgs(partner[mark], args);
    }
    emit({origins_[mark].thread, marks[mark].start, end - marks[mark].start, head, args});
  }
  marks_ = {};
  origins_ = std::vector<Origin>();
}

std::vector<uint32_t> SpanPairer::match(const std::vector<uint32_t>& order) const {
  std::vector<uint32_t> partner(order.size(), kUnpaired);
  std::map<std::pair<const JsonTracks::Thread*, StringId>, std::vector<uint32_t>> stacks;
  for (const uint32_t mark : order) {
    const uint32_t phase = typeOf(mark).phase;
    const bool onThread = phase == 'B' || phase == 'E';
    const auto stack =
        stacks.try_emplace({onThread ? origins_[mark].thread : nullptr, origins_[mark].stack})
            .first;
    std::vector<uint32_t>& open = stack->second;
    if (isBegin(phase)) {
      open.push_back(mark);
    } else if (!open.empty()) {
      const size_t position = onThread ? open.size() - 1 : findBegin(open, mark);
      partner[mark] = open[position];
      partner[open[position]] = mark;
      open.erase(open.begin() + static_cast<ptrdiff_t>(position));
    }
    if (open.empty() && !onThread) stacks.erase(stack);
  }
  return partner;
}

// Writers reuse async ids across names and processes, so a begin that shares those is preferred.
size_t SpanPairer::findBegin(const std::vector<uint32_t>& open, uint32_t end) const {
  size_t best = open.size() - 1;
  int bestScore = 0;
  for (size_t i = open.size(); i-- > 0 && open.size() - i <= kDeepestNameSearch;) {
    const int score = (typeOf(open[i]).name == typeOf(end).name ? 2 : 0) +
                      (origins_[open[i]].thread->process == origins_[end].thread->process ? 1 : 0);
    if (score <= bestScore) continue;
    best = i;
    bestScore = score;
  }
  return best;
}

// An end's argument replaces the begin's of the same key.
void SpanPairer::mergeArgs(uint32_t mark, std::vector<RawArg>& args) const {
  const LooseEvent& event = marks_.events()[mark];
  const auto earlierCount = static_cast<ptrdiff_t>(std::min(args.size(), kMostMergedArgs));
  for (const ArgField& field : typeOf(mark).fields) {
    const RawArg arg = draft_->types().read(event.type, field, marks_.payload(event));
    const auto same =
        std::find_if(args.begin(), args.begin() + earlierCount, [&](const RawArg& held) {
          return held.tag.key == arg.tag.key && held.tag.place == arg.tag.place;
        });
    if (same == args.begin() + earlierCount) {
      args.push_back(arg);
    } else {
      *same = arg;
    }
  }
}

}  // namespace tracelane
