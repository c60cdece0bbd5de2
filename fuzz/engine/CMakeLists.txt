cc_add_module(cc_engine
  USES cc_generators cc_loader
  SOURCES
    activity_probe.c
    campaign.c
    child_process.c
    corpus.c
    engine.c
    engine_pool.c
    export.c
    progress.c
    sanitizer_replay.c
    target.c
    target_build.c
    triage.c
)
cc_add_data_directory(data)

# libcc_fuzz.so: the implementation of every fuzz target, and the custom mutator for AFL++.
if(CLIPCHECK_SANITIZE)
  # A target has its own sanitizer runtime or none, so the library comes from an unsanitized build.
  include(ExternalProject)
  ExternalProject_Add(cc_fuzz SOURCE_DIR ${PROJECT_SOURCE_DIR} BUILD_ALWAYS ON
    CMAKE_ARGS -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
    BUILD_COMMAND ${CMAKE_COMMAND} --build . --target cc_fuzz
    INSTALL_COMMAND ${CMAKE_COMMAND} -E copy_directory share/clipcheck/lib ${CC_DATA_DIRECTORY}/lib)
  add_dependencies(cc_data_files cc_fuzz)
else()
  add_library(cc_fuzz SHARED target.c)
  target_link_libraries(cc_fuzz PRIVATE cc_engine cc_warnings)
  target_link_options(cc_fuzz PRIVATE LINKER:--as-needed LINKER:-z,defs LINKER:--disable-new-dtags)
  # An exported target has copies of the libraries in the same directory.
  set_target_properties(cc_fuzz PROPERTIES BUILD_RPATH $ORIGIN)
  cc_add_data_library(cc_fuzz)
endif()
