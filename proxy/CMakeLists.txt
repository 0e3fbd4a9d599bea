# A project of its own, so that it builds and installs on machines without Node or Emscripten.
cmake_minimum_required(VERSION 3.18)
project(tracelane-proxy LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  # The proxy waits on sockets and disks, and is often built while a user waits: compile time wins.
  add_compile_options(-Og)
endif()

include(dependencies.cmake)
include(GNUInstallDirs)

get_filename_component(root "${CMAKE_CURRENT_SOURCE_DIR}" DIRECTORY)
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
file(MAKE_DIRECTORY "${generated}")
foreach(schema profiler_options profiler_service profiler_analysis)
  list(APPEND schemas "${root}/proto/${schema}.proto")
  list(APPEND message_sources "${generated}/proto/${schema}.pb.cc")
endforeach()
add_custom_command(
  OUTPUT ${message_sources}
  COMMAND "${PROTOC}" "--proto_path=${root}" "--cpp_out=${generated}" ${schemas}
  DEPENDS ${schemas}
  VERBATIM)
add_custom_target(schemas DEPENDS ${message_sources})
add_library(messages STATIC ${message_sources})
add_dependencies(messages schemas)
set_target_properties(messages PROPERTIES UNITY_BUILD ON)
target_include_directories(messages SYSTEM PUBLIC "${generated}")
target_link_libraries(messages PUBLIC PkgConfig::PROTOBUF)

file(GLOB sources CONFIGURE_DEPENDS *.cc base/*.cc capture/*.cc http/*.cc logdir/*.cc rpc/*.cc)
add_executable(tracelane-proxy ${sources})
target_include_directories(tracelane-proxy PRIVATE "${root}")
target_compile_options(tracelane-proxy PRIVATE -Wall -Wextra -Wno-missing-field-initializers)
target_link_libraries(tracelane-proxy PRIVATE messages PkgConfig::GRPC http_library Threads::Threads)
target_include_directories(tracelane-proxy SYSTEM PRIVATE "${JSON_INCLUDE_DIR}")
set_target_properties(tracelane-proxy PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON UNITY_BUILD_BATCH_SIZE 0)

install(TARGETS tracelane-proxy)
