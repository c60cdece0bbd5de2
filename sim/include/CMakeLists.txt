add_library(cc_public_headers INTERFACE)
target_include_directories(cc_public_headers INTERFACE .)
cc_add_data_directory(${CMAKE_CURRENT_SOURCE_DIR})
