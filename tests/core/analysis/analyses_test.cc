// The checks that gain from the sanitizers or need a plain oracle. tests/analysis has the rest.

#include <gtest/gtest.h>

#include <array>
#include <string>
#include <vector>

#include "core/analysis/diff/diff.h"
#include "core/analysis/diff/run_summariser.h"
#include "core/analysis/findings/explain.h"
#include "core/analysis/tables/catalog.h"
#include "core/base/json_value.h"
#include "core/base/wording.h"
#include "core/rpc/open_run.h"
#include "core/tables/writers.h"
#include "core/xprof/tool.h"
#include "tests/core/support/load.h"
#include "tests/core/support/random.h"

namespace tracelane {
namespace {

std::string jsonEvent(std::string_view category, std::string_view name, int64_t thread,
                      int64_t startUs, int64_t durationUs, std::string_view args = "") {
  const bool onGpu = category == "kernel";
  return sentence(
      R"({"ph":"X","cat":"{}","name":"{}","pid":{},"tid":{},"ts":{},"dur":{},"args":{ {} }},)",
      {category, name, onGpu ? "0" : "1", std::to_string(thread), std::to_string(startUs),
       std::to_string(durationUs), args});
}

std::string closed(std::string events) {
  events.back() = ']';
  return '[' + events;
}

void runEverything(Trace& trace) {
  OpenRun run(trace);
  run.clocks.alignByCollectives();
  for (const Tool* tool : allTools()) {
    EXPECT_TRUE(JsonValue::parse(toolJson(run.hostSets.get(), tool->name))) << tool->name;
    EXPECT_FALSE(toolCsv(run.hostSets.get(0), tool->name).empty()) << tool->name;
  }
  for (HostId host = 0; host < trace.hosts.size(); ++host) {
    for (const MeasuredStep& ref : run.model.measuredSteps(host)) {
      EXPECT_EQ(ref.split->duration(), ref.duration()) << ref.step->name;
      for (const DeviceAccount& device : run.model.account(host).devices) {
        if (run.model.steps(host).onDevice) break;
        EXPECT_EQ(device.steps[ref.index].duration(), ref.duration());
      }
    }
  }
  for (const TableDefinition& definition : allTables()) {
    const Table table = buildTable(definition, {run.hostSets.get()});
    JsonWriter out;
    writeRows(out, TableView(table, {}).page({}, 0, 20));
    EXPECT_TRUE(JsonValue::parse(out.take())) << definition.name;
  }
  for (const Finding& finding : explain(run.hostSets.get()).findings) {
    EXPECT_TRUE(finding.summary.ends_with('.')) << finding.summary;

    EXPECT_GE(finding.cost.value_or(0), 0) << finding.summary;
    for (const EventId id : finding.events) EXPECT_LT(id, trace.idCount()) << finding.code;
  }
  const RunSummary summary = RunSummariser(run.hostSets.get()).run();
  EXPECT_EQ(diff(summary, summary).time.status, Change::Status::kNoise);

  run.model.addTracks();
  for (EventId id = 0; id < trace.idCount(); id += 7) {
    run.model.stepOf(trace.tracks()[trace.locate(id).track], trace.event(id));
    const std::vector<Flow> flows = run.model.flowsOf(id);
    for (const Flow& flow : flows) EXPECT_NE(flow.other, id);
    const std::vector<Flow> indexed = run.model.flowsOf(id, FlowLookup::kOnePerEnd);
    EXPECT_EQ(indexed.empty(), flows.empty()) << id;
    for (const Flow& flow : indexed) {
      EXPECT_TRUE(std::any_of(flows.begin(), flows.end(), [&](const Flow& found) {
        return found.other == flow.other && found.outgoing == flow.outgoing;
      })) << id;
    }
  }
}

TEST(Analyses, RunOnTheRecordedProfiles) {
  const std::string folder = "tests/fixtures/recorded/";
  for (const std::string run : {"jax-mlp-train", "jax-python-tracer", "tf-keras-compute-bound",
                                "tf-keras-input-bound", "tf-no-step-markers"}) {
    SCOPED_TRACE(run);
    runEverything(*loadPaths({folder + run + "/host0.xplane.pb"}));
  }
  runEverything(*loadPaths(
      {folder + "jax-two-hosts/host0.xplane.pb", folder + "jax-two-hosts/host1.xplane.pb"}));
}

// Events that mean something to the analyses, in no order that makes sense.
std::string randomNonsense(Random& random) {
  std::string events;
  for (int64_t left = 1 + random.below(150); left > 0; --left) {
    const std::string id = std::to_string(random.below(6));
    const std::string name =
        random.pick<std::string>({"ProfilerStep#" + id,
                                  "ProfilerStep#" + id,
                                  "aten::mm",
                                  "ncclAllReduce",
                                  "barrier",
                                  "load_batch",
                                  "backend_compile",
                                  "cudaDeviceSynchronize",
                                  "[memory]",
                                  "Iterator::Root",
                                  "Iterator::Root::Map",
                                  "MapProduce",
                                  "MapConsume",
                                  "scope/op:MatMul",
                                  "$a.py:1 f",
                                  "work",
                                  "Optimizer.step",
                                  "execute_context_1(" + id + ")_generation_0(0)",
                                  "cudaLaunchKernel",
                                  "cudaMemcpyAsync",
                                  "send_forward",
                                  "[OutOfMemory]"});
    const std::string key =
        random.pick<std::string>({"correlation", "_p", "_c", "group_id", "Bytes", "element_id",
                                  "step", "id", "hlo_op", "Input Dims", "step_num", "flops"});
    events += jsonEvent(random.pick<std::string_view>({"", "", "cpu_op", "kernel", "cuda_runtime"}),
                        name, random.below(3), random.below(2000), random.anyMagnitude(10),
                        sentence(R"("{}":{})", {key, id}));
  }
  return closed(events);
}

TEST(Analyses, SurviveEventsThatMakeNoSense) {
  for (uint64_t seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    std::vector<TestFile> files;
    for (int64_t host = random.below(3); host >= 0; --host) {
      files.push_back({std::to_string(host) + ".json", randomNonsense(random)});
    }
    runEverything(*loadFiles(files).trace);
  }
}

// Overlapping work on several tracks, against a look at every microsecond.
TEST(StepParts, MatchAPlainCount) {
  constexpr int64_t kStepUs = 5000;
  constexpr int64_t kSteps = 40;
  struct Source {
    const char* category;
    const char* name;
    part::Part part;
  };
  // The earlier one wins.
  constexpr auto kSources =
      std::to_array<Source>({{"kernel", "gemm", part::kCompute},
                             {"kernel", "softmax", part::kCompute},
                             {"kernel", "ncclAllReduce", part::kCommunication},
                             {"", "load_batch", part::kInput}});
  Random random(1);
  std::vector<part::Part> partAt(kStepUs * kSteps, part::kIdle);
  std::string events;
  for (int64_t step = 0; step < kSteps; ++step) {
    const int64_t endUs = (step + 1) * kStepUs;
    events += jsonEvent("", "ProfilerStep#" + std::to_string(step), 3, endUs - kStepUs, kStepUs);
    for (size_t i = kSources.size(); i-- > 0;) {
      for (int64_t us = endUs - kStepUs + 1; us < endUs; us += random.below(20)) {
        const int64_t length = std::min(1 + random.anyMagnitude(5), endUs - us);
        events +=
            jsonEvent(kSources[i].category, kSources[i].name, static_cast<int64_t>(i), us, length);
        std::fill_n(partAt.begin() + us, length, kSources[i].part);
        us += length;
      }
    }
  }
  const auto trace = loadBytes(closed(events));
  OpenRun run(*trace);
  const std::vector<MeasuredStep> steps = run.model.measuredSteps(0);
  ASSERT_EQ(steps.size(), kSteps);
  for (const MeasuredStep& ref : steps) {
    std::array<Picos, part::kCount> expected{};
    for (int64_t us = 0; us < kStepUs; ++us) {
      expected[partAt[ref.index * kStepUs + us]] += kPicosPerMicro;
    }
    for (uint8_t i = 0; i < part::kCount; ++i) {
      EXPECT_EQ(ref.split->part(part::Part{i}), expected[i]) << ref.step->name << part::kNames[i];
    }
  }
}

TEST(Names, LoseOnlyWhatWasGenerated) {
  EXPECT_EQ(nameStem("fusion.12.clone"), "fusion");
  EXPECT_EQ(nameStem("jit_step(4294967297)"), "jit_step");
  EXPECT_EQ(nameStem("<built-in add of Tensor at 0x7f12ab>"), "<built-in add of Tensor>");
  EXPECT_EQ(nameStem("Conv2D"), "Conv2D");
  EXPECT_EQ(nameStem("gemm_128x64"), "gemm_128x64");
}

TEST(Wording, ShortensALongNameInItsMiddle) {
  const std::string text = quotedName("first" + std::string(500, 'x') + "last");
  EXPECT_TRUE(text.starts_with("\"first") && text.ends_with("last\"") && text.size() < 120) << text;
}

}  // namespace
}  // namespace tracelane
