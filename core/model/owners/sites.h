#pragma once

#include <vector>

#include "core/dialects/kernel_family.h"
#include "core/dialects/torch_cost.h"
#include "core/model/arg_fingerprint.h"
#include "core/model/ops/op_origins.h"
#include "core/model/owners/path_tree.h"

namespace tracelane {

using CostIndex = uint32_t;
constexpr CostIndex kNoCost = KeyTable::kAbsent;

// One call of an op with one set of shapes.
struct CallCost : OpCost {
  // Of its inputs. Only its kernels show whether 32 bits were rounded.
  Precision precision;
  StringId op;
  StringId shapes;
};

// A place in the program. Many events share one.
struct Site {
  PathIndex module = kNoPath;
  PathIndex source = kNoPath;
  // The innermost op.
  StringId op = kEmptyString;
  // The op as the program called it, which is the same on any device, and its input shapes.
  StringId call = kEmptyString;
  StringId shapes = kEmptyString;
  // Of the outermost op around it whose FLOPs are known.
  CostIndex cost = kNoCost;
  // By the op.
  KernelFamily family = KernelFamily::kOther;
  // Then the module and the source are those of the forward op.
  bool backward = false;
};

using SiteIndex = uint32_t;
constexpr SiteIndex kNowhere = 0;

// The places of one run, over all its hosts.
class Sites {
 public:
  Sites(Trace& trace, const Roles& roles);

  SiteIndex indexOf(const Site& site);
  // Adding a site ends the life of the reference.
  const Site& operator[](SiteIndex index) const { return sites_[index]; }
  [[nodiscard]] size_t size() const { return sites_.size(); }

  // For a JAX or TensorFlow op, or a kernel that names one. What it does not say is `around`'s.
  Site ofNamedOp(const Event& event, HostId host, OpOrigins& origins, const Site& around);
  // Equal for PyTorch ops of one name with the same inputs.
  uint64_t inputsKey(const Event& op) { return inputs_.key(op); }
  // `key` stands for the inputs of both.
  CostIndex costOfTorchOp(uint64_t key, const Event& op, const EventRef* caller);

  PathTree modules;
  PathTree sources;
  std::vector<CallCost> costs;

 private:
  Site readNamedOp(const Event& event, OpOrigins& origins);
  CostIndex indexOf(const CallCost& cost);

  Trace* trace_;
  const Roles* roles_;
  std::vector<Site> sites_;
  KeyTable siteIndex_;
  ArgFingerprint origin_;
  KeyTable namedOps_;
  ArgFingerprint inputs_;
  KeyTable costOfInputs_;
  KeyTable costIndex_;
};

}  // namespace tracelane
