# Compiles a target's files in the batches of TRACELANE_UNITS: see scripts/build/batches.mjs.
# Where two files of a batch have a private name in common that it missed, rename one.
#
# CMake's own unity files hold absolute paths, so a compiler cache would miss in every new clone.
function(tracelane_compile_in_units target)
  get_target_property(sources ${target} SOURCES)
  foreach(unit ${TRACELANE_UNITS})
    string(REPLACE "," ";" files ${unit})
    set(includes "")
    foreach(file ${files})
      if(${PROJECT_SOURCE_DIR}/${file} IN_LIST sources)
        list(REMOVE_ITEM sources ${PROJECT_SOURCE_DIR}/${file})
        string(APPEND includes "#include \"${file}\"\n")
      endif()
    endforeach()
    if(includes)
      list(GET files 0 first)
      set(path ${PROJECT_BINARY_DIR}/units/${target}/${first})
      file(CONFIGURE OUTPUT ${path} CONTENT "${includes}")
      list(APPEND sources ${path})
    endif()
  endforeach()
  set_target_properties(${target} PROPERTIES SOURCES "${sources}")
endfunction()
