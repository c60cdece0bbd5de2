cmake_minimum_required(VERSION 3.20)
project(clipcheck VERSION 0.1.1 DESCRIPTION "A testbed for 2D collision code" LANGUAGES C)

option(CLIPCHECK_WERROR "Treat compiler warnings as errors" OFF)
option(CLIPCHECK_SANITIZE "Build clipcheck itself under ASan and UBSan" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
pkg_check_modules(DEPS REQUIRED IMPORTED_TARGET glib-2.0>=2.68 inih jansson libxml-2.0 zlib libzstd)

add_library(cc_strict INTERFACE)
target_compile_options(cc_strict INTERFACE
  -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wstrict-prototypes -Wmissing-prototypes
  -Wformat=2 -Wundef -Wvla -Wwrite-strings $<$<BOOL:${CLIPCHECK_WERROR}>:-Werror>)

# The kit is what clipcheck reads at run time: the public header, the shipped rules, the corpus and every
# folder named kit. It keeps its paths under share/clipcheck, beside the program or one level up.
set(KIT_DIR ${CMAKE_BINARY_DIR}/share/clipcheck)
set(KIT_PATTERN "^sim/(include|rules)/|^corpus/|/kit/")
file(GLOB_RECURSE FILES CONFIGURE_DEPENDS RELATIVE ${CMAKE_SOURCE_DIR}
  sim/* oracles/* reports/* fuzz/* benches/cost/* cli/* corpus/*)
set(KIT_FILES ${FILES})
list(FILTER KIT_FILES INCLUDE REGEX "${KIT_PATTERN}")
foreach(file ${KIT_FILES})
  add_custom_command(OUTPUT ${KIT_DIR}/${file} DEPENDS ${file} COMMENT "Copying ${file}"
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_SOURCE_DIR}/${file} ${KIT_DIR}/${file})
endforeach()
list(TRANSFORM KIT_FILES PREPEND ${KIT_DIR}/)
add_custom_target(kit DEPENDS ${KIT_FILES})
file(GLOB_RECURSE STALE_FILES ${KIT_DIR}/*)
list(FILTER STALE_FILES EXCLUDE REGEX "/share/clipcheck/lib/")
list(REMOVE_ITEM STALE_FILES ${KIT_FILES})
if(STALE_FILES)
  file(REMOVE ${STALE_FILES})
endif()

# Linked into every rule.
file(GLOB RUNTIME_SOURCES CONFIGURE_DEPENDS sim/runtime/*.c)
add_library(cc_runtime STATIC ${RUNTIME_SOURCES})
target_include_directories(cc_runtime PRIVATE . sim/include)
target_compile_definitions(cc_runtime PRIVATE _GNU_SOURCE)
target_compile_options(cc_runtime PRIVATE -fno-builtin)
target_link_libraries(cc_runtime PRIVATE cc_strict)
set_target_properties(cc_runtime PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${KIT_DIR}/lib)
add_dependencies(kit cc_runtime)

list(FILTER FILES INCLUDE REGEX "\\.c$")
list(FILTER FILES EXCLUDE REGEX "${KIT_PATTERN}|^sim/runtime/")
set(CLI_SOURCES ${FILES})
list(FILTER CLI_SOURCES INCLUDE REGEX "^cli/")
list(FILTER FILES EXCLUDE REGEX "^cli/")

add_library(cc_core STATIC ${FILES})
target_include_directories(cc_core PUBLIC . sim/include)
target_compile_definitions(cc_core PUBLIC _GNU_SOURCE CC_VERSION="${PROJECT_VERSION}")
target_link_libraries(cc_core PUBLIC PkgConfig::DEPS m ${CMAKE_DL_LIBS} PRIVATE cc_strict)
if(CLIPCHECK_SANITIZE)
  target_compile_options(cc_core PUBLIC -fsanitize=address,undefined -fno-sanitize-recover=all -g)
  target_link_options(cc_core PUBLIC -fsanitize=address,undefined)
endif()

add_executable(clipcheck ${CLI_SOURCES})
target_link_libraries(clipcheck PRIVATE cc_core cc_strict)
add_dependencies(clipcheck kit)

file(GLOB PARTS CONFIGURE_DEPENDS cmake/*.cmake)
foreach(part ${PARTS})
  include(${part})
endforeach()
