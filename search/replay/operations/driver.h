// Applies inserts, moves and removes to a partitioner and to the reference model of its contents. Functions
// that call the rule must run inside cc_run_guarded.
#pragma once

#include "oracles/reference_model.h"
#include "search/replay/operations/sequence.h"

/// A cc_driver is large and sparsely used, so allocate it with cc_private_pages_new.
typedef struct cc_driver {
    cc_reference_model model;
    cc_proxy proxies[CC_MAX_PROXIES]; // copies passed to the rule, which may keep pointers to them
    cc_rule *rule;
    int32_t cell_w, cell_h;
    bool changed;      // whether the contents changed since the last refresh
    uint64_t refusals; // number of refusals since the instance was created
} cc_driver;

/// Creates an empty instance of `rule` with the cell size of `sequence`.
void cc_driver_open(cc_driver *driver, cc_rule *rule, const cc_sequence *sequence);
/// Creates a new instance and inserts every proxy of the model. `refusals` counts the refused inserts.
void cc_driver_rebuild(cc_driver *driver);
void cc_driver_close(const cc_driver *driver);

/// Applies step `step` of `operation`, which is an insert, move or remove. An id is moved if the model
/// contains it, and otherwise inserted.
void cc_driver_apply(cc_driver *driver, const cc_operation *operation, uint32_t step);
/// Like cc_driver_apply, but updates only `model`.
void cc_reference_model_apply(cc_reference_model *model, const cc_operation *operation, uint32_t step);

/// Calls the rule's `refresh` if the contents changed. Required before `query`, `pairs` and `live`.
void cc_driver_refresh(cc_driver *driver);

/// Callbacks that discard the results of `query` and `pairs`.
void cc_ignore_result(uint32_t id);
void cc_ignore_pair(uint32_t a, uint32_t b);
