#pragma once

// The operations of `Session.call`. A file adds one by defining a constant:
//   const Call kSteps("steps", [](Session& session, const JsonValue& parameters, JsonWriter& out)
//   {});

#include <memory>
#include <string_view>

#include "core/base/json_value.h"
#include "core/base/json_writer.h"
#include "core/export/selected_events.h"
#include "wasm/session.h"

namespace tracelane {

template <class Function>
struct Registered {
  Registered(std::string_view entryName, Function* entryFunction)
      : name(entryName), function(entryFunction), next(first) {
    first = this;
  }

  // Null for an unknown name.
  static Function* find(std::string_view wanted) {
    const Registered* entry = first;
    while (entry != nullptr && entry->name != wanted) entry = entry->next;
    return entry != nullptr ? entry->function : nullptr;
  }

  std::string_view name;
  Function* function;
  const Registered* next;
  static inline const Registered* first = nullptr;
};

// It writes one JSON value, or nothing for null.
using Call = Registered<void(Session&, const JsonValue& parameters, JsonWriter& out)>;
// A `format` of "exportStart".
using ExportFormat = Registered<std::unique_ptr<Exporter>(Session&, const ExportRequest&,
                                                          const JsonValue& parameters)>;

}  // namespace tracelane
