#include "core/sql/sqlite/channel.h"

#include "core/base/time_slice.h"

namespace tracelane::sql {

std::optional<Channel::Answer> Channel::askOrPause(const Request& request, std::string_view body) {
  request_.clear();
  append(request_, request);
  request_ += body;
  std::string_view response = source_->answer(request_);
  const auto header = take<Response>(response);
  if (header.status == Status::kPaused) return {};
  if (header.status == Status::kDone) return Answer{header.count, response};
  const size_t space = response.find(' ');
  throw Error(std::string(response.substr(0, space)), std::string(response.substr(space + 1)));
}

Channel::Answer Channel::ask(const Request& request, std::string_view body) {
  // The source gets further with each try.
  for (;;) {
    if (const std::optional<Answer> answer = askOrPause(request, body)) return *answer;
  }
}

JsonValue Channel::askForJson(const Request& request) {
  return JsonValue::parse(ask(request).body).value_or(JsonValue());
}

void Channel::yield() {
  if (!askOrPause({Verb::kYield})) throw Paused{};
}

}  // namespace tracelane::sql
