#pragma once

// What a diff needs of one run. Two runs may live in different engines, so it travels as JSON.

#include <string>
#include <vector>

#include "core/base/json_value.h"
#include "core/base/json_writer.h"
#include "core/model/host_set.h"

namespace tracelane {

// Times are in milliseconds, and memory is in bytes.
struct Measurement {
  std::string name;
  double perStep = 0;
  // Between steps.
  double spread = 0;
  // Over the whole profile, for one host on average.
  double total = 0;
};
using Measurements = std::vector<Measurement>;

struct RunSummary {
  static RunSummary of(HostSet& allHosts);
  static RunSummary read(const JsonValue& json);
  void write(JsonWriter& out) const;

  size_t stepCount = 0;
  bool inferred = false;
  bool hasDevice = false;
  // The step, the time in which a device is busy, and the time in which anything is.
  enum Time : size_t { kStep, kDeviceBusy, kAnyBusy, kTimeCount };
  Measurements times;
  Measurements parts;
  Measurements ops;
  Measurements kernels;
  Measurements memory;
};

}  // namespace tracelane
