#include "proxy/http/queries.h"

#include <algorithm>
#include <cctype>
#include <memory>
#include <utility>

#include "proto/profiler_analysis.pb.h"
#include "proxy/base/text.h"
#include "proxy/http/fields.h"
#include "proxy/rpc/call_failure.h"

namespace tracelane {
namespace {

using MonitorResult = tensorflow::ProfilerServiceMonitorResult;

// Each holds an HTTP thread, and some of those must stay free for polls and stops.
constexpr int kMaxRunningQueries = 16;
constexpr int kMaxMonitorWindowMs = 60'000;
constexpr std::chrono::minutes kQueryTimeout{4};

Json spread(double average, double min, double max) {
  return {{"average", average}, {"min", min}, {"max", max}};
}

Json sampleJson(const tensorflow::MonitorResponse& response) {
  const MonitorResult& result = response.monitor_result();
  const auto from = [&](MonitorResult::ResponseType level, const Json& value) {
    return result.response_type() >= level ? value : Json();
  };
  return {{"text", response.data()},
          {"matrixUnitUtilizationPercent",
           from(MonitorResult::UTILIZATION, result.matrix_unit_utilization_percent())},
          {"deviceIdlePercent", from(MonitorResult::IDLE_TIME, result.device_idle_time_percent())},
          {"stepTimeMs",
           from(MonitorResult::STEPS, spread(result.step_time_ms_avg(), result.step_time_ms_min(),
                                             result.step_time_ms_max()))},
          {"infeedPercent", from(MonitorResult::STEPS,
                                 spread(result.infeed_percent_avg(), result.infeed_percent_min(),
                                        result.infeed_percent_max()))}};
}

}  // namespace

Reply Queries::call(const std::string& target, std::string_view method,
                    const std::string& request) {
  Connection connection(targets_.admit(target));
  const auto leave = [](std::atomic<int>* running) { --*running; };
  const std::unique_ptr<std::atomic<int>, decltype(leave)> slot(&running_, leave);
  if (++running_ > kMaxRunningQueries) {
    throw Failure("too-many", "Too many queries are running.", "Try again shortly.");
  }
  return connection.call(method, request, kQueryTimeout, [this] { return !closed_; });
}

Json Queries::monitor(const std::string& body) {
  Fields fields(body);
  const std::string target = fields.text("target");
  tensorflow::MonitorRequest request;
  request.set_duration_ms(fields.integer("durationMs", 1000, 1, kMaxMonitorWindowMs));
  request.set_monitoring_level(fields.integer("level", 1, 1, 2));
  request.set_timestamp(fields.boolean("timestamp", false));
  fields.finish();
  return sampleJson(parseReply<tensorflow::MonitorResponse>(
      call(target, "ProfilerService/Monitor", request.SerializeAsString()).bytes));
}

Json Queries::sessions(const std::string& body) {
  Fields fields(body);
  const std::string target = fields.text("target");
  fields.finish();
  tensorflow::EnumProfileSessionsAndToolsRequest request;
  request.set_repository_root(logdir_.remoteRuns());
  const auto response = parseReply<tensorflow::EnumProfileSessionsAndToolsResponse>(
      call(target, "ProfileAnalysis/EnumSessions", request.SerializeAsString()).bytes);
  checkAnalysisError(response.error_message());

  Json sessions = Json::array();
  for (const tensorflow::ProfileSessionInfo& session : response.sessions()) {
    checkName(session.session_id(), "target's run name");
    const auto& tools = session.available_tools();
    sessions.push_back({{"id", session.session_id()},
                        {"tools", std::vector<std::string>(tools.begin(), tools.end())}});
  }
  return sessions;
}

ToolData Queries::toolData(const std::string& body) {
  Fields fields(body);
  const std::string target = fields.text("target");
  const std::string run = fields.text("run");
  for (const std::string_view folder : split(run, '/')) checkName(folder, "run name");
  const size_t slash = run.rfind('/');
  const bool nested = slash != std::string::npos;

  tensorflow::ProfileSessionDataRequest request;
  request.set_repository_root(logdir_.remoteRuns(nested ? run.substr(0, slash) : ""));
  request.set_session_id(nested ? run.substr(slash + 1) : run);
  request.set_tool_name(fields.text("tool"));
  checkName(request.tool_name(), "tool name");
  request.set_host_name(fields.text("host", ""));
  if (!request.host_name().empty()) checkName(request.host_name(), "host name");
  const Json parameters = fields.object("parameters");
  for (const auto& [key, value] : parameters.items()) {
    if (!value.is_string()) throw invalidArgument("Each of the parameters must be a string.");
    (*request.mutable_parameters())[key] = value.get<std::string>();
  }
  fields.finish();

  auto response = parseReply<tensorflow::ProfileSessionDataResponse>(
      call(target, "ProfileAnalysis/GetSessionToolData", request.SerializeAsString()).bytes);
  checkAnalysisError(response.error_message());
  // The format travels in a header.
  std::string format = response.output_format().substr(0, 32);
  std::erase_if(format, [](unsigned char c) { return std::isgraph(c) == 0; });
  return {format, std::move(*response.mutable_output())};
}

}  // namespace tracelane
