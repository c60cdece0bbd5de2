add_executable(clipcheck
  calibrate.c
  check.c
  cost.c
  explore.c
  fuzz.c
  init.c
  level.c
  list.c
  main.c
  mutate.c
  options.c
  output.c
  progress.c
  prove.c
  replay.c
  report.c
)
cc_export_headers(clipcheck PRIVATE)
target_link_libraries(clipcheck PRIVATE cc_mutate cc_cost cc_views cc_warnings)
target_link_options(clipcheck PRIVATE LINKER:--as-needed)
add_dependencies(clipcheck cc_data_files)
cc_add_data_directory(data)

# The build tree has the layout of an installation, so the program finds its data the same way in both.
set_target_properties(clipcheck PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
file(CREATE_LINK bin/clipcheck ${PROJECT_BINARY_DIR}/clipcheck SYMBOLIC)
