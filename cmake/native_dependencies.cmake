# Native builds take Protobuf, zlib, zstd and SQLite from the system.
find_package(Protobuf REQUIRED)
find_package(ZLIB REQUIRED)
find_library(TRACELANE_ZSTD zstd REQUIRED)
add_library(zstd INTERFACE)
target_link_libraries(zstd INTERFACE ${TRACELANE_ZSTD})
find_package(SQLite3 3.38 REQUIRED)
set(TRACELANE_PROTOC ${Protobuf_PROTOC_EXECUTABLE})

# These builds exist to be tested, so they keep their assertions and compile quickly.
add_compile_options(-O1 -D_GLIBCXX_ASSERTIONS)

if(TRACELANE_SANITIZE OR TRACELANE_FUZZ)
  add_compile_options(-g1 -fno-omit-frame-pointer -fsanitize=address,undefined
                      -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
if(TRACELANE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
