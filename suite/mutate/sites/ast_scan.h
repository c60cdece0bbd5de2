// Parses a preprocessed source with libclang, and finds its mutation sites and slots.
#pragma once

#include "suite/mutate/sites/ast_sites.h"

/// Scans the source `path`, compiled as `build` describes, into `ast`. Fails on any parse error, because a
/// partial AST would omit mutants. libclang must be loaded.
[[nodiscard]] bool cc_scan_ast(cc_ast_sites *ast, const char *path, const cc_build *build, GError **error);
