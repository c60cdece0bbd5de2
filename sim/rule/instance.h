// The mutable state of a loaded rule: its memory, and what its last load declared. Each worker process has
// its own copy, inherited through fork.
#pragma once

#include "sim/rule/import_monitor.h"
#include "sim/rule/stored_map.h"

/// Bits of `observed_flags`: behaviour that a mover has shown in some step.
typedef enum cc_observed_flag : uint32_t {
    CC_OBSERVED_GROUNDED = 1 << 0,
    CC_OBSERVED_REFUSAL = 1 << 1,
    CC_OBSERVED_BY_PROBE = 1 << 8, // the probe (probe.h) has added the flags that it observed
} cc_observed_flag;

/// Reserves state spans for .data, .bss and a writable map.
constexpr uint32_t CC_MAX_CUSTOM_SECTIONS = CC_MAX_SPANS - 4;

typedef struct cc_instance {
    _Atomic uint32_t *observed_flags;  // mask of cc_observed_flag values, in memory shared by all workers
    bool is_loading;                   // a constructor or the mover's `load` is running
    cc_layout layout;                  // the state layout that the last load declared
    cc_stored_map map;                 // the stored map that the last load declared
    void *handle;                      // library handle from dlopen; nullptr for a binary
    cc_link *link;                     // the runtime's table of sections and host callbacks
    uint8_t *initial_globals;          // a copy of .data, .bss and the custom sections, in that order
    cc_spans custom_sections;          // the sections named by a section attribute
    cc_import_monitor *import_monitor; // nullptr for a binary or an instrumented build
    void *descriptor_copy;             // see dynamic_descriptor.h; usually nullptr
} cc_instance;

/// Records the current values of the rule's globals as the values that cc_instance_reset restores.
void cc_instance_save_initial_globals(cc_instance *instance);

/// Runs the rule's static constructors. dlopen does not run them.
void cc_instance_run_constructors(const cc_instance *instance);

/// Restores the globals to their initial values, clears the heap and the layout, and runs the constructors.
void cc_instance_reset(cc_instance *instance);

/// Unloads the library and frees everything that `instance` owns.
void cc_instance_clear(cc_instance *instance);
