# Turns core/import/formats.json, which TypeScript reads too, into the list in formats.cc.
set(registry ${PROJECT_SOURCE_DIR}/core/import/formats.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${registry})
file(READ ${registry} formats)

string(JSON count LENGTH ${formats})
math(EXPR last "${count} - 1")
foreach(index RANGE ${last})
  foreach(key name title holds suffixes)
    string(JSON ${key} GET ${formats} ${index} ${key})
  endforeach()
  string(REGEX REPLACE "^\\[(.*)\\]$" "\\1" suffixes ${suffixes})
  string(APPEND readers "FormatReader ${name}Reader();\n")
  string(APPEND entries "{${name}Reader(), \"${name}\", \"${title}\", \"${holds}\", {${suffixes}}},\n")
endforeach()

file(CONFIGURE OUTPUT ${generated}/core/import/format_list.h CONTENT
     "namespace tracelane {\n${readers}inline std::vector<Format> listFormats() {\nreturn {\n${entries}};\n}\n}\n")
