#pragma once

#include <sqlite3.h>

#include <optional>
#include <string>

#include "core/base/error.h"
#include "core/base/json_value.h"
#include "core/sql/wire.h"

namespace tracelane::sql {

// SQLite's end of the wire.
class Channel {
 public:
  struct Answer {
    uint32_t count = 0;
    // Lasts until the next request.
    std::string_view body;
  };

  explicit Channel(Source& source) : source_(&source) {}

  // These throw an Error. Only the first takes a pause for an answer, and gives nothing then.
  std::optional<Answer> askOrPause(const Request& request, std::string_view body = {});
  Answer ask(const Request& request, std::string_view body = {});
  JsonValue askForJson(const Request& request);
  // Throws Paused if it is time to.
  void yield();

  // Runs a callback of SQLite's, through which no exception may pass. One is kept as `failure`.
  template <class Work>
  int guarded(Work work) noexcept {
    try {
      return work();
    } catch (Error& error) {
      failure = std::move(error);
      return SQLITE_ERROR;
    } catch (const std::exception&) {
      return SQLITE_NOMEM;
    }
  }

  std::optional<Error> failure;

 private:
  Source* source_;
  std::string request_;
};

}  // namespace tracelane::sql
