# The Wasm module and the Python package compile Protobuf's lite runtime, zlib and zstd's decoder from source.
set(TRACELANE_PROTOBUF_SOURCE "" CACHE PATH "Protobuf's source tree")
set(TRACELANE_ZLIB_SOURCE "" CACHE PATH "zlib's source tree")
set(TRACELANE_ZSTD_SOURCE "" CACHE PATH "zstd's source tree")
set(TRACELANE_PROTOC "protoc" CACHE STRING "A protoc of the same version as that source tree")

foreach(part BUILD_TESTS BUILD_PROTOC_BINARIES WITH_ZLIB INSTALL)
  set(protobuf_${part} OFF CACHE BOOL "" FORCE)
endforeach()
add_subdirectory(${TRACELANE_PROTOBUF_SOURCE} protobuf EXCLUDE_FROM_ALL)
target_compile_options(libprotobuf-lite PRIVATE -w)
target_include_directories(libprotobuf-lite SYSTEM INTERFACE ${TRACELANE_PROTOBUF_SOURCE}/src)

set(zlib_sources adler32.c crc32.c inffast.c inflate.c inftrees.c zutil.c)
list(TRANSFORM zlib_sources PREPEND ${TRACELANE_ZLIB_SOURCE}/)
add_library(zlib STATIC ${zlib_sources})
target_include_directories(zlib SYSTEM PUBLIC ${TRACELANE_ZLIB_SOURCE})
# Its tables would not compress, and take a moment to work out.
target_compile_definitions(zlib PRIVATE DYNAMIC_CRC_TABLE)
target_compile_options(zlib PRIVATE -w)
set_source_files_properties(${TRACELANE_ZLIB_SOURCE}/crc32.c ${TRACELANE_ZLIB_SOURCE}/inffast.c
                            PROPERTIES COMPILE_OPTIONS -O3)
add_library(ZLIB::ZLIB ALIAS zlib)

set(zstd_sources common/entropy_common.c common/error_private.c common/fse_decompress.c
    common/xxhash.c common/zstd_common.c decompress/huf_decompress.c decompress/zstd_ddict.c
    decompress/zstd_decompress.c decompress/zstd_decompress_block.c)
list(TRANSFORM zstd_sources PREPEND ${TRACELANE_ZSTD_SOURCE}/lib/)
add_library(zstd STATIC ${zstd_sources})
target_include_directories(zstd SYSTEM PUBLIC ${TRACELANE_ZSTD_SOURCE}/lib)
# Each of its loops has variants for other machines, and one of each is enough.
target_compile_definitions(zstd PRIVATE ZSTD_TRACE=0 HUF_FORCE_DECOMPRESS_X1
                           ZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT)
target_compile_options(zstd PRIVATE -w -O2)
