#pragma once

#include "proxy/base/bytes.h"

namespace tracelane {

struct SplitMessage {
  Pieces field;
  Pieces rest;
};

// Takes one length-delimited field out of a serialized message, without copying either part.
SplitMessage splitOffField(const Pieces& message, int fieldNumber);

}  // namespace tracelane
