# SQLite with queries that can pause.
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
