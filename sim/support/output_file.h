// Writes the files that users see, without ever replacing an input or a file that clipcheck did not write.
//
// A manifest records the checksum of each file that clipcheck wrote. A file may be replaced only while it
// still has that checksum, so a file that the user has edited is protected too. The output directory has one
// manifest for all files under it; a file elsewhere is recorded in a manifest in its own directory.
#pragma once

#include "sim/support/error.h"

#define CC_MANIFEST_FILE ".clipcheck-files"

/// Returns whether the file `name`, relative to `directory`, was written by a version that kept no manifest.
typedef bool cc_output_recognizer(const char *directory, const char *name);

/// Sets this process's output directory, which is created by the first write. If it has no manifest, each
/// file in it or in a direct subdirectory that `recognize` accepts counts as written by clipcheck.
void cc_output_set_directory(const char *directory, cc_output_recognizer *recognize);

/// Fails if `path` exists and is an input of this process, or is not an unmodified output of clipcheck.
[[nodiscard]] bool cc_output_check(const char *path, GError **error);

/// Atomically replaces `path` with `bytes`, creating its directory. Fails as cc_output_check does, unless the
/// file already contains `bytes`. A `size` of -1 means that `bytes` is NUL-terminated.
[[nodiscard]] bool cc_output_write(const char *path, const void *bytes, gssize size, GError **error);

/// Removes `path` if it exists and cc_output_check accepts it. Fails only if it then cannot be removed.
[[nodiscard]] bool cc_output_remove(const char *path, GError **error);
