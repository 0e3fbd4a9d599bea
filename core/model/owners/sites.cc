#include "core/model/owners/sites.h"

#include "core/dialects/owner_names.h"
#include "core/hlo/hlo_cost.h"
#include "core/model/ops/instruction_text.h"

namespace tracelane {
namespace {

constexpr std::array kOriginFields = {Field::kLongName,   Field::kFrameworkOp, Field::kHloOp,
                                      Field::kHloModule,  Field::kProgramId,   Field::kTensorShapes,
                                      Field::kSourceLine, Field::kFlops};
constexpr std::array kInputFields = {Field::kInputShapes, Field::kInputTypes, Field::kInputValues};

uint64_t hashOf(std::initializer_list<uint64_t> parts) {
  uint64_t key = 0;
  for (const uint64_t part : parts) key = mixHash(key + 1, part);
  return key;
}

}  // namespace

Sites::Sites(Trace& trace, const Roles& roles)
    : modules(trace.strings),
      sources(trace.strings),
      trace_(&trace),
      roles_(&roles),
      origin_(trace, kOriginFields),
      inputs_(trace, kInputFields) {
  indexOf(Site{});
}

SiteIndex Sites::indexOf(const Site& site) {
  const SiteIndex index =
      siteIndex_.indexOf(hashOf({site.module, site.source, site.op, site.call, site.shapes,
                                 site.cost, static_cast<uint64_t>(site.family), site.backward}));
  if (index == sites_.size()) sites_.push_back(site);
  return index;
}

CostIndex Sites::indexOf(const CallCost& cost) {
  const CostIndex index = costIndex_.indexOf(hashOf(
      {cost.op, cost.shapes, load<uint64_t>(&cost.flops), static_cast<uint64_t>(cost.precision)}));
  if (index == costs.size()) costs.push_back(cost);
  return index;
}

CostIndex Sites::costOfTorchOp(uint64_t key, const Event& op, const EventRef* caller) {
  if (const uint32_t* known = costOfInputs_.slot(key)) return *known;
  CostIndex index = kNoCost;
  if (const std::optional<OpCost> cost = torchOpCost(*trace_, op, caller)) {
    index = indexOf(CallCost{*cost, torchPrecision(fieldOf(*trace_, op, Field::kInputTypes).text()),
                             trace_->types.name(op.type),
                             fieldOf(*trace_, op, Field::kInputShapes).textId()});
  }
  costOfInputs_.add(key, index);
  return index;
}

Site Sites::readNamedOp(const Event& event, OpOrigins& origins) {
  Trace& trace = *trace_;
  OpRow row{.origin = origins.of(event), .example = event};
  const OpOrigin& origin = row.origin;
  const bool isInstruction = (*roles_)[event].has(trait::kHloOp);
  const OpName op = isInstruction || origin.frameworkOp.kind != OpName::Kind::kNone
                        ? origin.frameworkOp
                        : parseOpName(fullName(trace, event));
  Site site{.op = trace.strings.intern(op.name.empty() ? origin.hloName() : op.name),
            .call = trace.strings.intern(op.type.empty() ? nameStem(origin.hloName())
                                                         : std::string(op.type)),
            .shapes = fieldOf(trace, event, Field::kTensorShapes).textId(),
            .family = familyOfOp(op.type)};
  const OpScopes scopes = readOpScopes(op.name);
  site.backward = scopes.backward;
  for (const std::string& name : scopes.names)
    site.module = modules.child(site.module, trace.strings.intern(name));
  if (!isInstruction) return site;

  site.family = familyOfInstruction(categoryOf(trace, row), op.type);
  site.shapes = trace.strings.intern(resultShapeOf(trace, row));
  if (const std::string source = sourceOf(trace, row); !source.empty())
    site.source = sources.child(kNoPath, trace.strings.intern(source));
  OpCost cost{fieldOf(trace, event, Field::kFlops).number().value_or(kUnknown),
              fieldOf(trace, event, Field::kBytesAccessed).number().value_or(kUnknown)};
  if (origin.instruction != nullptr) {
    if (std::isnan(cost.flops))
      cost.flops = flopsOf(*origin.program, *origin.instruction).value_or(kUnknown);
    if (std::isnan(cost.bytes)) cost.bytes = bytesAccessedBy(*origin.program, *origin.instruction);
  }
  if (std::isfinite(cost.flops)) {
    site.cost = indexOf(
        CallCost{cost, precisionOf(origin), trace.strings.intern(origin.hloName()), site.shapes});
  }
  return site;
}

Site Sites::ofNamedOp(const Event& event, HostId host, OpOrigins& origins, const Site& around) {
  const uint64_t key = pairKey(host, origin_.key(event));
  if (namedOps_.slot(key) == nullptr) namedOps_.add(key, indexOf(readNamedOp(event, origins)));
  Site site = sites_[namedOps_.find(key)];
  if (site.op == kEmptyString) return around;
  if (site.module == kNoPath) site.module = around.module;
  if (site.source == kNoPath) site.source = around.source;
  if (site.shapes == kEmptyString && site.op == around.op) site.shapes = around.shapes;
  return site;
}

}  // namespace tracelane
