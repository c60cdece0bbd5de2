// Reads and writes whole files, and manipulates paths.
#pragma once

#include "sim/support/error.h"

enum { CC_MAX_FILE_BYTES = 256 << 20 };

/// Returns the NUL-terminated contents of the file or pipe at `path`. Fails if they exceed CC_MAX_FILE_BYTES.
/// `size` may be nullptr.
char *cc_file_read(const char *path, size_t *size, GError **error);

/// Returns whether this process has read the present contents of `path` with cc_file_read, under any name.
bool cc_file_is_input(const char *path);

/// Creates the directory that is to contain `path`.
bool cc_file_create_parent(const char *path, GError **error);

/// Atomically replaces `path` with `bytes`, creating its directory. A `size` of -1 means that `bytes` is
/// NUL-terminated. Use cc_output_write instead for user-visible files.
bool cc_file_write(const char *path, const void *bytes, gssize size, GError **error);

/// Like cc_file_write, but omits fsync, which can take longer than a whole run. Use it for files that a run
/// can regenerate: the write is atomic if the process is killed or the disk is full, but not on power
/// failure.
bool cc_file_write_unsynced(const char *path, const void *bytes, gssize size, GError **error);

/// Returns whether `a` and `b` both exist, and are the same file or directory.
bool cc_path_is_same_file(const char *a, const char *b);

/// Resolves the symbolic links of `path`, and returns the target path. The target need not exist.
char *cc_path_follow_links(const char *path);

/// Resolves a relative `path` against the directory that contains `base_file`.
char *cc_path_resolve(const char *base_file, const char *path);

/// Returns the file name in `path`, without its directory and extension.
char *cc_path_get_stem(const char *path);

/// Returns the sorted names in `directory` that end in `suffix`, with `suffix` removed. The result is empty
/// if `directory` does not exist.
char **cc_directory_list(const char *directory, const char *suffix);
