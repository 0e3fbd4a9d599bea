# Parsing the standard library is most of what a first build costs. A compiler cache does better on
# later builds, and misses where headers are precompiled, so a build uses one or the other.
function(tracelane_precompile target)
  if(CMAKE_CXX_COMPILER_LAUNCHER)
    return()
  endif()
  set(headers algorithm array bit cmath deque functional map memory optional set span string
              string_view unordered_map utility vector ${ARGN})
  list(TRANSFORM headers REPLACE ".+" "<\\0>")
  target_precompile_headers(${target} PRIVATE ${headers})
endfunction()

function(tracelane_reuse_precompiled target source_target)
  if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
    target_precompile_headers(${target} REUSE_FROM ${source_target})
  endif()
endfunction()
