// Records which of a rule's imports are actually called, among those that may have state outside its
// snapshots. An import that is linked but never called does not weaken a result.
#pragma once

#include "sim/rule/elf_file.h"

typedef struct cc_import_monitor cc_import_monitor;

/// Redirects the monitored imports of the library `file`, whose dlopen handle is `handle`. Call it before the
/// initial globals are saved, since they may hold function pointers. `*is_loading` must be true exactly
/// during `load`.
[[nodiscard]] cc_import_monitor *cc_import_monitor_new(const cc_elf_file *file, void *handle,
                                                       const bool *is_loading, GError **error);

/// Must be called after the library is closed. `monitor` may be nullptr.
void cc_import_monitor_free(cc_import_monitor *monitor);

/// Records an unsafe call that the rule's runtime detected. `description` completes the phrase "the rule
/// calls".
void cc_import_monitor_report_call(cc_import_monitor *monitor, const char *description);

/// Returns a clause that names the unsafe imports that any worker has used, or nullptr if there are none.
[[nodiscard]] char *cc_import_monitor_describe(const cc_import_monitor *monitor);
