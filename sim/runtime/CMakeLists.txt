add_library(cc_runtime_headers INTERFACE)
cc_export_headers(cc_runtime_headers INTERFACE)
target_link_libraries(cc_runtime_headers INTERFACE cc_public_headers)

# Linked into every rule.
add_library(cc_runtime STATIC
  asan_handlers.c
  cell_read.c
  exported_levels.c
  file_calls.c
  heap.c
  line_input.c
  link.c
  load_tracing.c
  memory_maps.c
  placeholders.c
  process_calls.c
  thread_locals.c
  ubsan_handlers.c
)
target_compile_options(cc_runtime PRIVATE -fno-builtin)
target_link_libraries(cc_runtime PRIVATE cc_runtime_headers cc_warnings)
cc_add_data_library(cc_runtime)
cc_add_data_directory(data)

# Linked, with libstdc++, into rules that use C++. Unlike cc_runtime's, its globals are in the snapshot.
add_library(cc_cxx_runtime STATIC cxx/exceptions.cpp)
target_compile_options(cc_cxx_runtime PRIVATE -ffunction-sections -fdata-sections)
target_link_libraries(cc_cxx_runtime PRIVATE cc_runtime_headers cc_warnings)
cc_add_data_library(cc_cxx_runtime)

# Preloaded into the compilers and linkers that the build cache runs.
add_library(cc_access_tracer SHARED trace/access_tracer.c)
target_compile_options(cc_access_tracer PRIVATE -fno-builtin)
target_link_libraries(cc_access_tracer PRIVATE cc_runtime_headers cc_warnings ${CMAKE_DL_LIBS})
cc_add_data_library(cc_access_tracer)
