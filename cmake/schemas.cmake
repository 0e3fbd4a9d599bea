# The lite messages of the profile formats, included as "proto/NAME.pb.h".
set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

file(GLOB schemas CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} proto/xplane.proto
     proto/trace_events.proto proto/hlo.proto)
foreach(schema ${schemas})
  string(REPLACE ".proto" ".pb" stem ${generated}/${schema})
  add_custom_command(
    OUTPUT ${stem}.cc ${stem}.h
    COMMAND ${TRACELANE_PROTOC} --cpp_out=lite:${generated} ${schema}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    DEPENDS ${schema})
  list(APPEND schema_sources ${stem}.cc)
endforeach()

add_custom_target(schemas DEPENDS ${schema_sources})
add_library(tracelane_proto STATIC ${schema_sources})
add_dependencies(tracelane_proto schemas)
target_include_directories(tracelane_proto SYSTEM PUBLIC ${generated})
target_link_libraries(tracelane_proto PUBLIC protobuf::libprotobuf-lite)
