# SQLite and core/sql/sqlite, as a module of their own. It is fetched for the first query, and
# has its own memory. js/engine/worker/sql-host.ts runs it, with no glue from Emscripten.
include(cmake/bundled_sqlite.cmake)

file(GLOB sql_module_sources CONFIGURE_DEPENDS wasm/sql/*.cc core/tables/*.cc)
foreach(name json_value json_writer names numbers ordering text time_slice wording)
  list(APPEND sql_module_sources core/base/${name}.cc)
endforeach()
add_executable(tracelane-sql ${sql_module_sources} ${sqlite_sources} wasm/strings.cc)
set_target_properties(tracelane-sql PROPERTIES SUFFIX .wasm)
target_include_directories(tracelane-sql PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(tracelane-sql PRIVATE TRACELANE_PAUSABLE_SQLITE)
target_compile_options(tracelane-sql PRIVATE -O2 -fno-rtti)
target_link_libraries(tracelane-sql PRIVATE sqlite)
tracelane_precompile(tracelane-sql)
target_link_options(tracelane-sql PRIVATE
    -O1 --no-entry -Wl,--strip-debug
    -sSTANDALONE_WASM=1 -sASSERTIONS=0 -sFILESYSTEM=0 -sWASM_BIGINT=1
    -sERROR_ON_UNDEFINED_SYMBOLS=0 -sWARN_ON_UNDEFINED_SYMBOLS=0
    -sALLOW_MEMORY_GROWTH=1 -sABORTING_MALLOC=0 -sINITIAL_MEMORY=8MB -sMAXIMUM_MEMORY=4GB
    ${TRACELANE_WASM_STACK_OPTION})
