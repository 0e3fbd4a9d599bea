// A case for each thing that a dialect teaches. A new entry in core/dialects/writers gets a line
// here.

#include <gtest/gtest.h>

#include <array>
#include <string>

#include "core/base/wording.h"
#include "core/dialects/classifier.h"
#include "core/dialects/server_iterations.h"
#include "tests/core/support/load.h"

namespace tracelane {
namespace {

struct Reading {
  std::string_view category;
  std::string_view name;
  bool onDevice;
  Activity activity;
  Traits traits = 0;
};

constexpr auto kReadings = std::to_array<Reading>({
    {"kernel", "ncclDevKernel_AllReduce_Sum_f32", true, Activity::kCollective},
    {"kernel", "void vllm::cross_device_reduce_2stage<half>", true, Activity::kCollective},
    {"kernel", "void deep_ep::internode::combine<8>", true, Activity::kCollective},
    {"", "hcom_allReduce__1", true, Activity::kCollective},
    {"", "backward-recv", true, Activity::kCollective},
    {"kernel", "triton_poi_fused_all_gather_mul_3", true, Activity::kCompute, trait::kLocalKernel},
    {"gpu_memcpy", "Memcpy HtoD (Pinned -> Device)", true, Activity::kCopyIn},
    {"gpu_memcpy", "Memcpy D2M (DEVICE -> MEMORY)", true, Activity::kCopyOut},
    {"mtia_ccp_events", "event_wait", true, Activity::kNone, trait::kNotWork},
    {"cpu_op", "c10d::allreduce_", false, Activity::kOp, trait::kCallsCollective},
    {"cpu_op", "sgl_kernel::all_reduce", false, Activity::kOp, trait::kCallsCollective},
    {"cpu_op", "Torch-Compiled Region: 0/1", false, Activity::kOp, trait::kCompiledRegion},
    {"user_annotation", "gloo:all_reduce", false, Activity::kHostCollective},
    {"user_annotation", "PP:1RECV_F3", false, Activity::kHostCollective},
    {"user_annotation", "FSDP::all_gather_copy_out (layers.0)", false, Activity::kHostOther},
    {"user_annotation", "## Call CompiledFxGraph f4ii ##", false, Activity::kHostOther},
    {"user_annotation", "build_guards (dynamo_timed)", false, Activity::kCompile},
    {"user_annotation", "next_batch", false, Activity::kInput},
    {"user_annotation", "Optimizer.step#SGD.step", false, Activity::kHostOther, trait::kOptimizer},
    {"user_annotation", "ProfilerStep#3", false, Activity::kNone, trait::kStepRoot},
    {"user_annotation", "step[DECODE bs=4]", false, Activity::kNone, trait::kServerIteration},
    {"python_function", "<built-in function sleep>", false, Activity::kWait, trait::kPythonFrame},
    {"", "worker_idle", false, Activity::kWait},
});

TEST(Dialects, GiveEventsTheirRoles) {
  for (const Reading& reading : kReadings) {
    SCOPED_TRACE(reading.name);
    const auto trace =
        loadBytes(sentence(R"([{"ph":"X","cat":"{}","name":"{}","pid":1,"tid":1,"ts":0,"dur":1}])",
                           {reading.category, reading.name}));
    Classifier classifier(*trace);
    const Role role = classifier.classify(trace->event(0));
    EXPECT_EQ(reading.onDevice ? classifier.onDevice(role, trace->event(0)) : role.onHost,
              reading.activity);
    EXPECT_EQ(role.traits & reading.traits, reading.traits);
  }
}

TEST(Dialects, LeaveNoFieldWithoutAKeyAndNoMeaningWithoutAName) {
  for (uint8_t field = 0; Field{field} != Field::kCount; ++field)
    EXPECT_FALSE(keysOf(Field{field}).empty()) << int{field};
  for (uint8_t meaning = 0; Meaning{meaning} != Meaning::kCount; ++meaning)
    EXPECT_FALSE(rulesOf(Meaning{meaning}).empty()) << int{meaning};
}

TEST(ServerIterations, GiveTheirKindAndSize) {
  struct Case {
    std::string_view marker;
    std::string_view kind;
    int64_t requests;
    std::optional<int64_t> tokens;
  };
  for (const Case& each : std::to_array<Case>({
           {"execute_context_2(6144)_generation_3(3)", "mixed", 5, 6147},
           {"execute_32_context_0(sq0sk0sqsq0sqsk0)_generation_32(sq32sk55sqsq32sqsk55)", "decode",
            32, 32},
           {"execute_context_1(888_788544)_generation_0(0)", "prefill", 1, 888},
           {"execute_new_2_cached_30", "mixed", 32, {}},
           {"step[EXTEND bs=2 toks=14721]", "prefill", 2, 14721},
           {"step[DECODE bs=64 g_sq=64 g_sk=131072]", "decode", 64, 64},
           {"step[TARGET_VERIFY bs=8]", "target_verify", 8, {}},
           {"decode[bs=117/128 tok=117 d=117]", "decode", 117, 117},
       })) {
    const ServerIteration iteration = readServerIteration(each.marker);
    EXPECT_EQ(iteration.kind, each.kind) << each.marker;
    EXPECT_EQ(iteration.size.requests, each.requests) << each.marker;
    EXPECT_EQ(iteration.size.tokens, each.tokens) << each.marker;
  }
}

}  // namespace
}  // namespace tracelane
