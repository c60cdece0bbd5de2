// Writes a stub definition for a declaration in C or C++.
#pragma once

#include "sim/rule/libclang.h"
#include "sim/rule/spec.h"

/// Returns the name of `declaration`, qualified with its enclosing namespaces and classes.
char *cc_get_qualified_name(CXCursor declaration);

/// Returns a stub for `declaration` in `language`: a variable definition, or a function that only returns
/// zero.
char *cc_format_stub(CXCursor declaration, cc_language language);
