# Wasm modules that only the benchmarks use.
# The peer gets Protobuf built for speed. The product's copy is built for size.
get_target_property(protobuf_sources libprotobuf-lite SOURCES)
list(FILTER protobuf_sources INCLUDE REGEX "\\.cc$")
set_source_files_properties(${generated}/proto/xplane.pb.cc PROPERTIES GENERATED TRUE)
add_executable(peers wasm/peers.cc ${generated}/proto/xplane.pb.cc ${protobuf_sources})
add_dependencies(peers schemas)
target_include_directories(peers SYSTEM PRIVATE ${generated} ${TRACELANE_PROTOBUF_SOURCE}/src)
target_compile_options(peers PRIVATE -O3 -w)
target_link_libraries(peers PRIVATE ZLIB::ZLIB)
target_link_options(peers PRIVATE -O3)

add_executable(viewport_race wasm/viewport_race.cc)
target_compile_options(viewport_race PRIVATE -O3)
target_link_libraries(viewport_race PRIVATE tracelane_core)
target_link_options(viewport_race PRIVATE ${TRACELANE_OPTIMISER_OPTIONS})

foreach(module peers viewport_race)
  target_link_options(${module} PRIVATE ${TRACELANE_WASM_LINK_OPTIONS})
  set_target_properties(${module} PROPERTIES SUFFIX .mjs)
endforeach()
