#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tracelane {

// The name of a value of TensorFlow's enum DataType.
std::string tensorFlowTypeName(int64_t code);

// What to try where a tf.data iterator, such as "Map", is the slowest of its pipeline.
std::string_view iteratorAdvice(std::string_view iterator);

}  // namespace tracelane
