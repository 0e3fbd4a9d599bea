#include "core/model/ops/iterator_calls.h"

namespace tracelane {

std::vector<IteratorCall> readIteratorCalls(const Trace& trace, const Roles& roles, HostId host) {
  constexpr uint32_t kNone = IteratorCall::kNone;
  std::vector<IteratorCall> calls;
  const auto adopt = [&](uint32_t parent, uint32_t child) {
    calls[child].nextSibling = calls[parent].firstChild;
    calls[child].hasParent = true;
    calls[parent].firstChild = child;
  };
  const auto number = [&](const Event& event, Field field) {
    return idBits(trace, event, findField(trace, event.type, field));
  };

  struct Scope {
    uint32_t call = kNone;
    std::optional<uint64_t> producedElement;
  };
  struct Production {
    uint64_t element;
    uint32_t call;
  };
  std::vector<Production> productions;
  KeyTable consumers;
  for (const TrackId id : roles.host(host).tracks) {
    const Track& track = trace.tracks()[id];
    if (roles[track].use != TrackUse::kThread || (roles[track].traits & trait::kIterator) == 0)
      continue;
    std::vector<Scope> scopes(track.rows.size() + 1);
    for (NestingCursor cursor(trace.types, track); cursor.next();) {
      const Event& event = cursor.event();
      const Scope outer = scopes[cursor.depth()];
      Scope& inner = scopes[cursor.depth() + 1];
      inner = outer;
      if (roles[event].has(trait::kIterator)) {
        inner = {static_cast<uint32_t>(calls.size())};
        calls.push_back({event, number(event, Field::kObjectId), number(event, Field::kParentId)});
        if (outer.call != kNone) adopt(outer.call, inner.call);
        if (outer.producedElement) {
          productions.push_back(
              {pairKey(calls.back().parentId, *outer.producedElement), inner.call});
        }
      } else if (roles[event].has(trait::kElementHandoff)) {
        if (means(trace.name(event), Meaning::kElementProduction)) {
          inner = {kNone, number(event, Field::kElementId)};
        } else if (outer.call != kNone) {
          consumers.add(pairKey(calls[outer.call].id, number(event, Field::kElementId)),
                        outer.call);
        }
      }
    }
  }
  for (const Production& production : productions) {
    const uint32_t consumer = consumers.find(production.element);
    if (consumer != kNone) adopt(consumer, production.call);
  }
  return calls;
}

}  // namespace tracelane
