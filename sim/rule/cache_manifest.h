// The inputs of one cached build, each with a digest of its state.
#pragma once

#include "sim/runtime/trace/access_log.h"
#include "sim/support/error.h"

typedef struct cc_manifest cc_manifest;

cc_manifest *cc_manifest_new(void);
void cc_manifest_free(cc_manifest *manifest);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_manifest, cc_manifest_free)

/// Adds the input of `kind` and `name` to `manifest`, unless the input is listed already.
void cc_manifest_add(cc_manifest *manifest, cc_access_kind kind, const char *name);

/// Returns the manifest stored at `path`, or nullptr if the file is missing or damaged.
cc_manifest *cc_manifest_read(const char *path);
[[nodiscard]] bool cc_manifest_write(const cc_manifest *manifest, const char *path, GError **error);

/// Adds every input and its current state to `checksum`.
void cc_manifest_digest(cc_manifest *manifest, GChecksum *checksum);

/// Returns true if an input file was written after `start_us` of the real-time clock, so that a build which
/// began then may have read other contents than cc_manifest_digest did.
bool cc_manifest_has_changed_since(const cc_manifest *manifest, int64_t start_us);

/// Appends the inputs to `log` in the format of access_log.h, and the paths of the files to `paths`.
void cc_manifest_list_inputs(const cc_manifest *manifest, GString *log, GPtrArray *paths);
