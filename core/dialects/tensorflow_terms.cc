#include "core/dialects/tensorflow_terms.h"

#include <array>

#include "core/base/names.h"

namespace tracelane {

std::string tensorFlowTypeName(int64_t code) {
  constexpr int64_t kFirstReferenceType = 100;
  constexpr auto kNames = std::to_array<std::string_view>({"INVALID",
                                                           "float",
                                                           "double",
                                                           "int32",
                                                           "uint8",
                                                           "int16",
                                                           "int8",
                                                           "string",
                                                           "complex64",
                                                           "int64",
                                                           "bool",
                                                           "qint8",
                                                           "quint8",
                                                           "qint32",
                                                           "bfloat16",
                                                           "qint16",
                                                           "quint16",
                                                           "uint16",
                                                           "complex128",
                                                           "half",
                                                           "resource",
                                                           "variant",
                                                           "uint32",
                                                           "uint64",
                                                           "float8_e5m2",
                                                           "float8_e4m3fn",
                                                           "float8_e4m3fnuz",
                                                           "float8_e4m3b11fnuz",
                                                           "float8_e5m2fnuz",
                                                           "int4",
                                                           "uint4"});
  const auto index = static_cast<size_t>(code % kFirstReferenceType);
  std::string name(kNames[index < kNames.size() ? index : 0]);
  return code > kFirstReferenceType ? name + "_ref" : name;
}

std::string_view iteratorAdvice(std::string_view iterator) {
  if (iterator == "Map") return "Map in parallel, with num_parallel_calls=tf.data.AUTOTUNE.";
  if (containsAny(iterator, {"ParallelMap", "MapAndBatch", "ParseExample"})) {
    return "Raise num_parallel_calls, make the mapped function cheaper, or cache its results.";
  }
  if (containsAny(iterator, {"TFRecord", "TextLine", "FixedLength", "Interleave", "FlatMap"})) {
    return "Read several files at once: interleave with num_parallel_calls.";
  }
  if (iterator == "Prefetch") return "Its buffer was empty. Speed up the stages before it.";
  if (containsAny(iterator, {"Shuffle", "Cache"}))
    return "It was filling its buffer. Record later steps.";
  return "Add prefetch(tf.data.AUTOTUNE) after this stage, or move its work out of training.";
}

}  // namespace tracelane
