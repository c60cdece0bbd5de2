// Builds a rule as a shared library, through the cache.
#pragma once

#include "sim/rule/compiler.h"

/// Returns the path of the library. It is rebuilt when anything that the compiler or the linker read changes.
char *cc_build_library(const cc_build *build, GError **error);
