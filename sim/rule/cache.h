// The build cache. A product is reused only while everything that its build read, or looked for and did not
// find, is unchanged. Concurrent runs may share the cache: each file appears atomically.
#pragma once

#include "sim/support/subprocess.h"

/// Writes the file `product`, with `temp_directory` for intermediate files. It starts programs with
/// cc_cache_run_traced, and appends the paths of any files that it reads itself to `inputs`.
typedef bool (*cc_cache_builder)(void *context, const char *temp_directory, const char *product,
                                 GPtrArray *inputs, GError **error);

/// Returns the path of the product. `build` runs unless an earlier build had the same `program`, the same
/// strings in `recipe`, and the same state of every input.
char *cc_cache_get(const char *program, const GPtrArray *recipe, const char *extension,
                   cc_cache_builder build, void *context, GError **error);

/// Like cc_cache_get, for a call from the builder that received `outer_temp_directory`. The inputs of this
/// product, even if its build fails, become inputs of the outer product. If `inputs` is not nullptr, it
/// receives their paths.
char *cc_cache_get_nested(const char *outer_temp_directory, const char *program, const GPtrArray *recipe,
                          const char *extension, cc_cache_builder build, void *context, GPtrArray *inputs,
                          GError **error);

/// Runs a program for the builder that was given `temp_directory`. Every file, directory listing and
/// environment variable that the program or its children read or probe becomes an input of the product.
[[nodiscard]] bool cc_cache_run_traced(const char *temp_directory, const cc_subprocess *subprocess,
                                       GError **error);
