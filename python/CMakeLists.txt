# `npm run build -- wheel` fetches the libraries' sources, builds the viewer, and runs this.
cmake_minimum_required(VERSION 3.20)
project(tracelane-python LANGUAGES C CXX)

if(NOT TRACELANE_WHEEL_ASSETS)
  message(FATAL_ERROR "Build the wheel with: npm run build -- wheel")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
# Only the per-event loops repay an optimiser's time.
set(CMAKE_C_FLAGS_RELEASE "-O1 -DNDEBUG")
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")
add_subdirectory(${TRACELANE_ROOT} engine EXCLUDE_FROM_ALL)
target_compile_options(core_hot PRIVATE -O2)
target_compile_definitions(zstd PRIVATE ZSTD_DISABLE_ASM)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED)
nanobind_add_module(_engine STABLE_ABI binding.cc)
target_link_libraries(_engine PRIVATE tracelane_core)
# TensorFlow and PyTorch bring their own Protobuf and C++ library into the process.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_link_options(_engine PRIVATE -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL)
endif()

install(TARGETS _engine LIBRARY DESTINATION tracelane)
install(DIRECTORY ${TRACELANE_WHEEL_ASSETS}/ DESTINATION tracelane/assets)
