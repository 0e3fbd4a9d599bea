#pragma once

// Two events of a host are linked when one's key as a source is the other's key as a target.

#include "core/base/key_table.h"
#include "core/model/recordings.h"
#include "core/model/roles.h"

namespace tracelane {

// A launch on a thread, and the work that it caused on a stream.
inline uint64_t launchKey(const Trace& trace, const Track& track, const Event& event,
                          const Role& role) {
  const uint64_t id = idBits(trace, event, role.correlation);
  const Host& host = trace.hosts[track.host];
  return host.recordings.empty() ? id : pairKey(~uint64_t{recordingAt(host, event.start)}, id);
}

inline uint64_t producerKey(const Trace& trace, const Event& event, const Role& role) {
  return pairKey(idBits(trace, event, role.producerType), idBits(trace, event, role.producerId));
}

inline uint64_t consumerKey(const Trace& trace, const Event& event, const Role& role) {
  return pairKey(idBits(trace, event, role.consumerType), idBits(trace, event, role.consumerId));
}

// One iteration of a TensorFlow graph, and the tf.data call that it made.
inline uint64_t iterationKey(const Trace& trace, const Event& event) {
  const auto number = [&](Field field) {
    return static_cast<uint64_t>(fieldOf(trace, event, field).integer().value_or(0));
  };
  return pairKey(~number(Field::kObjectId), number(Field::kGraphIteration));
}

}  // namespace tracelane
