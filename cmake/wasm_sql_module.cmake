# SQLite and core/sql/sqlite, as a module of their own. It is fetched for the first query, and
# has its own memory. js/engine/worker/sql-host.ts runs it, with no glue from Emscripten.
set(TRACELANE_SQLITE_SOURCE "" CACHE PATH "The folder that scripts/build/sqlite.mjs makes")

add_library(sqlite STATIC ${TRACELANE_SQLITE_SOURCE}/sqlite3.c)
target_include_directories(sqlite SYSTEM PUBLIC ${TRACELANE_SQLITE_SOURCE})
target_compile_options(sqlite PRIVATE -O2 -w)
# With OS_OTHER it has no code that opens a file.
set(sqlite_options
    OS_OTHER=1 THREADSAFE=0 ENABLE_MATH_FUNCTIONS LIKE_DOESNT_MATCH_BLOBS BYTEORDER=1234
    OMIT_AUTOVACUUM OMIT_COMPILEOPTION_DIAGS OMIT_DATETIME_FUNCS OMIT_DEPRECATED OMIT_DESERIALIZE
    OMIT_INCRBLOB OMIT_INTEGRITY_CHECK OMIT_LOAD_EXTENSION OMIT_PROGRESS_CALLBACK
    OMIT_SHARED_CACHE OMIT_TRACE OMIT_UTF16 OMIT_WAL UNTESTABLE)
list(TRANSFORM sqlite_options PREPEND SQLITE_)
target_compile_definitions(sqlite PRIVATE ${sqlite_options})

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
