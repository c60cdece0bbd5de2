# One target for each source directory, with an include path that enforces the layers.

# Makes the current directory's headers, and no others, includable as "DIRECTORY/NAME.h" by `target` and by
# the targets that link it. An include of a layer that a target does not use therefore fails to compile.
function(cc_export_headers target scope)
  cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE path)
  set(root ${PROJECT_BINARY_DIR}/include/${target})
  cmake_path(GET path PARENT_PATH parent)
  file(MAKE_DIRECTORY ${root}/${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${root}/${path} SYMBOLIC)
  target_include_directories(${target} ${scope} ${root})
endfunction()

# cc_add_module(TARGET USES target... SOURCES file...): the static library of the current directory.
function(cc_add_module target)
  cmake_parse_arguments(PARSE_ARGV 1 argument "" "" "USES;SOURCES")
  add_library(${target} STATIC ${argument_SOURCES})
  cc_export_headers(${target} PUBLIC)
  set_property(GLOBAL APPEND PROPERTY CC_MODULES ${target})
  target_link_libraries(${target} PUBLIC ${argument_USES} cc_sanitizers PRIVATE cc_warnings)
endfunction()
