# The engine: natively for its tests and fuzzers, with Emscripten for the package.
# `npm run build` finds the tools and configures this. The proxy is a project of its own.
cmake_minimum_required(VERSION 3.20)
project(tracelane LANGUAGES C CXX)

option(TRACELANE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(TRACELANE_FUZZ "Build the libFuzzer targets (needs Clang)" OFF)
option(TRACELANE_QUICK_LINK "Skip Binaryen's optimiser, for a larger module sooner" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(EMSCRIPTEN)
  include(cmake/wasm_dependencies.cmake)
else()
  include(cmake/native_dependencies.cmake)
endif()
include(cmake/schemas.cmake)
include(cmake/precompiled_headers.cmake)

add_compile_options(-Wall -Wextra -Werror=switch -Wno-missing-field-initializers)

include(cmake/hot_sources.cmake)
file(GLOB_RECURSE cold_sources CONFIGURE_DEPENDS core/*.cc)
list(REMOVE_ITEM cold_sources ${hot_sources})
foreach(part hot cold)
  add_library(core_${part} OBJECT ${${part}_sources})
  target_include_directories(core_${part} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(core_${part} PRIVATE tracelane_proto ZLIB::ZLIB)
  tracelane_precompile(core_${part})
endforeach()

add_library(tracelane_core STATIC $<TARGET_OBJECTS:core_hot> $<TARGET_OBJECTS:core_cold>)
target_include_directories(tracelane_core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(tracelane_core PUBLIC tracelane_proto ZLIB::ZLIB)

if(EMSCRIPTEN)
  include(cmake/wasm_module.cmake)
  if(EXISTS ${PROJECT_SOURCE_DIR}/bench/CMakeLists.txt)
    add_subdirectory(bench EXCLUDE_FROM_ALL)
  endif()
else()
  include(cmake/tests.cmake)
endif()
