# The data directory: the files that clipcheck reads at run time. They keep their source paths under
# share/clipcheck, and the libraries that are linked into rules and fuzz targets go in its lib/.
set(CC_DATA_DIRECTORY ${PROJECT_BINARY_DIR}/share/clipcheck)
add_custom_target(cc_data_files)

# Copies a directory, given relative to the current one, into the data directory.
function(cc_add_data_directory directory)
  cmake_path(ABSOLUTE_PATH directory OUTPUT_VARIABLE source)
  cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE path)
  string(MAKE_C_IDENTIFIER cc_data_${path} target)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${source}/*)
  # The list of files is a dependency too, so that a deleted file leaves the copy.
  file(CONFIGURE OUTPUT ${target}.list CONTENT "@files@" @ONLY)
  add_custom_command(OUTPUT ${target}.stamp DEPENDS ${files} ${CMAKE_CURRENT_BINARY_DIR}/${target}.list
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${CC_DATA_DIRECTORY}/${path}
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${source} ${CC_DATA_DIRECTORY}/${path}
    COMMAND ${CMAKE_COMMAND} -E touch ${target}.stamp
    COMMENT "Copying ${path}")
  add_custom_target(${target} DEPENDS ${target}.stamp)
  add_dependencies(cc_data_files ${target})
endfunction()

# Builds a library target into the data directory.
function(cc_add_data_library target)
  set_target_properties(${target} PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY ${CC_DATA_DIRECTORY}/lib LIBRARY_OUTPUT_DIRECTORY ${CC_DATA_DIRECTORY}/lib)
  add_dependencies(cc_data_files ${target})
endfunction()

cc_add_data_directory(corpus)
