// Emscripten's own std::string is built with nothing inlined, and would take most of an export's
// time. The linker prefers this copy.

#include <string>

template class std::basic_string<char>;
