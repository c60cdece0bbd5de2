// Links a cross-compiled rule, and resolves the symbols that its target files leave undefined.
#pragma once

#include "sim/machine/cross_compile.h"

/// Links the object file `object_name` in the job's directory to the toolchain's `image_name`. An undefined
/// symbol is resolved from the rule's `sources` if one of them defines it and compiles. Every other undefined
/// symbol is assigned a separate address range, and a line "NAME FROM UNTIL" is appended to
/// `undefined_symbols`.
[[nodiscard]] bool cc_cross_link(const cc_cross_job *job, const char *object_name, GString *undefined_symbols,
                                 GError **error);
