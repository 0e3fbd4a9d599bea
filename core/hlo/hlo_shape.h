#pragma once

#include <span>
#include <string>

#include "proto/hlo.pb.h"

namespace tracelane {

using HloShape = proto::hlo::Shape;

struct ElementType {
  std::string_view name;
  // Narrower types count as one.
  int bytes;
};

ElementType elementTypeOf(const HloShape& shape);
bool isTuple(const HloShape& shape);
double elementCount(const HloShape& shape);
// Of all its arrays, without padding.
double dataBytes(const HloShape& shape);
// A tuple's first array, or the one array.
const HloShape& firstArray(const HloShape& shape);
// The shape that an index leads to, through nested tuples.
const HloShape& memberAt(const HloShape& shape, std::span<const int64_t> index);

// "f32[8,64]", and with its layout "f32[8,64]{1,0:T(8,128)}".
void appendShape(std::string& out, const HloShape& shape, bool withLayout);
// "{1,0:T(8,128)}". Empty for a tuple, and for a scalar with nothing to say.
std::string layoutText(const HloShape& shape);

// As in "1,2,3".
template <class Numbers>
std::string joinNumbers(const Numbers& numbers, std::string_view separator = ",") {
  std::string text;
  for (const int64_t number : numbers)
    text.append(text.empty() ? "" : separator).append(std::to_string(number));
  return text;
}

}  // namespace tracelane
