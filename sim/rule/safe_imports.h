// Classifies the imports that are known to add no state outside a rule's snapshots. Any other import may add
// such state.
#pragma once

typedef enum cc_import_safety {
    CC_IMPORT_UNKNOWN,
    /// The result is the same in every process, and the import creates no state that a step can change
    /// without another call.
    CC_IMPORT_SAFE_IN_LOAD,
    /// The result depends only on the arguments and the memory that they point to.
    CC_IMPORT_SAFE,
} cc_import_safety;

/// Classifies the symbol `name`, which the dynamic linker has resolved to `address`.
cc_import_safety cc_classify_import(const char *name, const void *address);
