#include "proxy/capture/profile_request.h"

namespace tracelane {

tensorflow::ProfileRequest profileRequest(const CaptureOptions& options, const std::string& root,
                                          const std::string& session, const std::string& hostName) {
  tensorflow::ProfileRequest request;
  request.set_duration_ms(options.duration.count());
  request.set_repository_root(root);
  request.set_session_id(session);
  request.set_host_name(hostName);
  request.set_emit_xspace(true);
  // Only the servers that answer with tool_data read this list.
  for (const char* tool :
       {"xplane.pb", "trace_viewer", "overview_page", "input_pipeline", "op_profile",
        "kernel_stats", "tensorflow_stats", "memory_profile", "memory_viewer", "pod_viewer"}) {
    request.add_tools(tool);
  }

  tensorflow::ProfileOptions& opts = *request.mutable_opts();
  opts.set_version(1);
  opts.set_duration_ms(options.duration.count());
  opts.set_host_tracer_level(options.hostTracerLevel);
  opts.set_device_tracer_level(options.deviceTracerLevel);
  opts.set_python_tracer_level(options.pythonTracerLevel);
  opts.set_include_dataset_ops(options.datasetOps);
  opts.set_enable_hlo_proto(options.hloProtos);
  for (const auto& [key, value] : options.advancedConfiguration) {
    auto& setting = (*opts.mutable_advanced_configuration())[key];
    if (const auto* text = std::get_if<std::string>(&value)) setting.set_string_value(*text);
    if (const auto* flag = std::get_if<bool>(&value)) setting.set_bool_value(*flag);
    if (const auto* number = std::get_if<int64_t>(&value)) setting.set_int64_value(*number);
  }
  return request;
}

}  // namespace tracelane
