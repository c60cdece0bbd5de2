# The required compilers and libraries, and the options with which all of clipcheck is compiled.

# The one place that names the LLVM release. scripts/get-llvm-version reads this line.
set(CC_LLVM_VERSION 22)
set(CC_GCC_VERSION 16)

# The same clang that compiles rules may also compile clipcheck, to compare the two compilers' results.
foreach(language C CXX)
  set(id ${CMAKE_${language}_COMPILER_ID})
  set(version ${CMAKE_${language}_COMPILER_VERSION})
  if(NOT (id STREQUAL GNU AND version VERSION_GREATER_EQUAL CC_GCC_VERSION) AND
     NOT (id STREQUAL Clang AND version VERSION_GREATER_EQUAL CC_LLVM_VERSION))
    message(FATAL_ERROR "clipcheck requires GCC ${CC_GCC_VERSION}, but ${CMAKE_${language}_COMPILER} is "
      "${id} ${version}. Install it, set CC and CXX to its gcc and g++, and delete ${CMAKE_BINARY_DIR}.")
  endif()
endforeach()

find_program(CC_CLANG_PATH clang-${CC_LLVM_VERSION})
if(NOT CC_CLANG_PATH)
  message(FATAL_ERROR "clipcheck requires LLVM ${CC_LLVM_VERSION}, but clang-${CC_LLVM_VERSION} is not on PATH. "
    "Install the packages that packages.txt lists.")
endif()

# libclang is loaded at run time, so the build needs only its header and its path.
file(REAL_PATH ${CC_CLANG_PATH} clang_file)
cmake_path(SET llvm_prefix NORMALIZE ${clang_file}/../..)
find_path(CC_LIBCLANG_INCLUDE clang-c/Index.h PATHS ${llvm_prefix}/include NO_DEFAULT_PATH REQUIRED)
find_library(CC_LIBCLANG_LINK clang PATHS ${llvm_prefix} PATH_SUFFIXES lib lib64 NO_DEFAULT_PATH REQUIRED)
file(REAL_PATH ${CC_LIBCLANG_LINK} CC_LIBCLANG_FILE)

find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.74)
pkg_check_modules(SUPPORT_LIBRARIES REQUIRED IMPORTED_TARGET inih jansson)
pkg_check_modules(IMPORT_LIBRARIES REQUIRED IMPORTED_TARGET libxml-2.0 zlib libzstd)
pkg_check_modules(LIBELF REQUIRED IMPORTED_TARGET libelf)

include(CheckSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES PkgConfig::SUPPORT_LIBRARIES)
check_symbol_exists(ini_max_line ini.h CC_INIH_HAS_SETTINGS)
if(NOT CC_INIH_HAS_SETTINGS)
  message(FATAL_ERROR "clipcheck requires the inih of Debian or a derivative (libinih-dev), which can read long lines.")
endif()

set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
add_compile_definitions(_GNU_SOURCE CC_VERSION="${PROJECT_VERSION}" CC_LLVM_VERSION="${CC_LLVM_VERSION}")
# The default, with no build type. The published figures are those of -O2.
add_compile_options($<$<CONFIG:>:-O2>)

add_library(cc_warnings INTERFACE)
target_compile_options(cc_warnings INTERFACE
  -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2 -Wundef -Wvla -Wwrite-strings
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
  $<$<BOOL:${CLIPCHECK_WERROR}>:-Werror>)

add_library(cc_sanitizers INTERFACE)
if(CLIPCHECK_SANITIZE)
  target_compile_options(cc_sanitizers INTERFACE -fsanitize=address,undefined -fno-sanitize-recover=all -g)
  target_link_options(cc_sanitizers INTERFACE -fsanitize=address,undefined)
endif()
