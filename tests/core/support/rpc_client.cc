#include "tests/core/support/rpc_client.h"

#include <algorithm>
#include <stdexcept>

namespace tracelane {

std::string RpcClient::call(std::string_view name, std::string_view parametersJson) {
  ++lastTicket;
  for (;; ++pauseCount) {
    const rpc::Answer& answer = endpoint.call(lastTicket, name, parametersJson);
    if (!answer.isPaused()) return answer.json;
  }
}

JsonValue RpcClient::value(std::string_view name, std::string_view parametersJson) {
  const std::string json = call(name, parametersJson);
  const std::optional<JsonValue> answer = JsonValue::parse(json);
  if (!answer) throw std::logic_error(std::string(name) + " gave invalid JSON: " + json);
  return (*answer)["value"];
}

JsonValue RpcClient::load(const std::vector<std::string_view>& files) {
  JsonWriter parameters;
  parameters.beginObject().key("files").beginArray();
  for (size_t i = 0; i < files.size(); ++i) {
    parameters.beginObject().field("path", "host" + std::to_string(i)).endObject();
  }
  call("begin", parameters.endArray().endObject().take());
  for (JsonValue next = value("nextFile"); !next.isNull(); next = value("nextFile")) {
    const std::string_view bytes = files[static_cast<size_t>(*next["index"].number())];
    std::copy(bytes.begin(), bytes.end(), endpoint.reserve(bytes.size()));
    endpoint.push(bytes.size());
    call("endFile");
  }
  return value("finish");
}

}  // namespace tracelane
