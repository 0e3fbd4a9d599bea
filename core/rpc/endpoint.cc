#include "core/rpc/endpoint.h"

#include <algorithm>
#include <cassert>
#include <stdexcept>
#include <utility>

#include "core/base/time_slice.h"

namespace tracelane::rpc {
namespace {

Answer errorAnswer(const Error& error) {
  JsonWriter out;
  out.beginObject().key("error").beginObject();
  out.field("code", error.code).field("message", error.message).key("file");
  error.file.empty() ? out.null() : out.value(error.file);
  return {out.field("offset", error.offset).endObject().endObject().take()};
}

Error outOfMemory(uint64_t mostBytes) {
  const std::string cause =
      pageCounts().isFileFull ? ", and there is no room on disk for the rest" : "";
  return {"out-of-memory",
          "The profile does not fit the limit on memory (" + std::to_string(mostBytes >> 20) +
              " MiB)" + cause +
              ". Load only a time range or some hosts: with --load-start-ms, --load-end-ms or "
              "--host on the command line, or the options startMs, endMs or hosts of open()."};
}

const Call& callNamed(std::string_view name) {
  for (const Call& call : allCalls()) {
    if (call.name == name) return call;
  }
  throw invalidArgument("The engine has no operation \"" + std::string(name) + "\".");
}

}  // namespace

Endpoint::Endpoint(const Options& options) : slice_(options.slice) {
  session_.limitMemory = options.limitMemory;
  session_.openRandomFile = options.openRandomFile;
  session_.spillFile = options.spillFile;
  session_.imageFile = options.imageFile;
}

template <class Work>
Answer Endpoint::answerTo(Work work) {
  try {
    Reply out;
    const size_t emptySize = out.beginObject().key("value").sizeBytes();
    work(out);
    assert(out.sizeBytes() > emptySize || out.buffers.empty());
    if (out.sizeBytes() == emptySize) out.null();
    return {out.endObject().take(), std::move(out.buffers)};
  } catch (const Paused&) {
    return {};
  } catch (const Error& error) {
    return errorAnswer(error);
  } catch (const std::bad_alloc&) {
    abandonLoad();
  } catch (const std::length_error&) {
    abandonLoad();
  }
  return errorAnswer(outOfMemory(session_.mostMemoryBytes));
}

const Answer& Endpoint::call(Ticket ticket, std::string_view name,
                             std::string_view parametersJson) {
  // A large answer must not stay while the next is made.
  std::string().swap(lastAnswer_.json);
  lastAnswer_ = answerTo([&](Reply& out) {
    const Call& call = callNamed(name);
    const std::optional<JsonValue> parameters = JsonValue::parse(parametersJson);
    if (!parameters) throw invalidArgument("The parameters are not JSON.");
    run(ticket, call, *parameters, out);
  });
  session_.checkpoint = nullptr;
  if (!lastAnswer_.isPaused()) paused_.erase(ticket);
  return lastAnswer_;
}

void Endpoint::run(Ticket ticket, const Call& call, const JsonValue& parameters, Reply& out) {
  PausedCall& state = paused_[ticket];
  state.pace = call.pace;
  if (mustWait(ticket, call.pace)) throw Paused{};
  session_.checkpoint = &state.checkpoint;
  std::optional<TimeSlice> slice;
  if (call.pace == Pace::kSliced) slice.emplace(slice_);
  call.run(session_, parameters, out);
}

bool Endpoint::mustWait(Ticket ticket, Pace pace) const {
  return std::any_of(paused_.begin(), paused_.lower_bound(ticket), [&](const auto& earlier) {
    return pace == Pace::kAlone || earlier.second.pace == Pace::kAlone;
  });
}

char* Endpoint::reserve(size_t sizeBytes) {
  try {
    return session_.sink != nullptr ? session_.sink->reserve(std::max<size_t>(sizeBytes, 1))
                                    : nullptr;
  } catch (const std::exception&) {
    abandonLoad();
    return nullptr;
  }
}

std::string Endpoint::push(size_t sizeBytes) {
  const auto feed = [&](Reply& out) {
    // Only a failed allocation takes the sink away.
    if (session_.sink == nullptr) throw std::bad_alloc();
    session_.sink->commit(sizeBytes);
    out.value(session_.sink->wantsMore());
  };
  return answerTo(feed).json;
}

void Endpoint::abandonLoad() {
  session_.sink = nullptr;
  session_.partReader.reset();
  session_.loader.reset();
  session_.reopening.reset();
}

}  // namespace tracelane::rpc
