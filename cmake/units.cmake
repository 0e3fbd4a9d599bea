# Compiles the core's files in the batches of TRACELANE_UNITS: see scripts/build/batches.mjs.
# Where two files of a batch have a private name in common that it missed, rename one.
function(tracelane_compile_in_units target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(unit ${TRACELANE_UNITS})
    string(REPLACE "," ";" files ${unit})
    list(GET files 0 first)
    string(MAKE_C_IDENTIFIER ${first} name)
    list(TRANSFORM files PREPEND ${PROJECT_SOURCE_DIR}/)
    set_source_files_properties(${files} PROPERTIES UNITY_GROUP ${name})
  endforeach()
endfunction()
