# The Embind module that wasm/module.d.ts describes.

# Per-event loops are built for speed; the rest keeps -Oz, since users download it.
target_compile_options(core_hot PRIVATE -O2 -fno-rtti)
target_compile_options(core_cold PRIVATE -fno-rtti)

# Small steps of growth keep the heap's size close to what is in use. Each makes V8 collect garbage.
set(TRACELANE_WASM_LINK_OPTIONS
    --bind
    --no-entry
    -sMODULARIZE=1
    -sEXPORT_ES6=1
    -sENVIRONMENT=web,worker
    -sFILESYSTEM=0
    -sDYNAMIC_EXECUTION=0
    -sWASM_BIGINT=1
    -sALLOW_MEMORY_GROWTH=1
    -sABORTING_MALLOC=0
    -sINITIAL_MEMORY=16MB
    -sMAXIMUM_MEMORY=4GB
    -sMEMORY_GROWTH_GEOMETRIC_STEP=0.1
    -sMEMORY_GROWTH_GEOMETRIC_CAP=128MB
    -sINCOMING_MODULE_JS_API=instantiateWasm,printErr)
if(EMSCRIPTEN_VERSION VERSION_LESS 3.1.27)
  set(TRACELANE_WASM_STACK_OPTION -sTOTAL_STACK=2MB)
else()
  set(TRACELANE_WASM_STACK_OPTION -sSTACK_SIZE=2MB)
  list(APPEND TRACELANE_WASM_LINK_OPTIONS -sEXPORTED_RUNTIME_METHODS=HEAPU8)
endif()
list(APPEND TRACELANE_WASM_LINK_OPTIONS ${TRACELANE_WASM_STACK_OPTION})

file(GLOB wasm_sources CONFIGURE_DEPENDS wasm/*.cc)
set_source_files_properties(wasm/strings.cc PROPERTIES COMPILE_OPTIONS -O3)
add_executable(tracelane ${wasm_sources})
target_link_libraries(tracelane PRIVATE tracelane_core)
# The linker keeps the first copy of an inline function, so those built for speed come first.
target_link_options(tracelane PRIVATE "$<FILTER:$<TARGET_OBJECTS:core_hot>,EXCLUDE,pch$>"
                    ${TRACELANE_WASM_LINK_OPTIONS})
if(TRACELANE_QUICK_LINK)
  set(TRACELANE_OPTIMISER_OPTIONS -O1 -sASSERTIONS=0 --profiling-funcs)
else()
  # Binaryen would inline every function that has one caller. That gzips worse, and it undoes the
  # splits that let V8 swap in optimised code, which it does only at a call. With a symbol map it
  # orders functions by name, which puts like code together for gzip.
  set(TRACELANE_OPTIMISER_OPTIONS -Oz --emit-symbol-map
      -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=19)
endif()
target_link_options(tracelane PRIVATE ${TRACELANE_OPTIMISER_OPTIONS})
