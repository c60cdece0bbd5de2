// The broad-phase oracle: checks a partitioner's results against a linear scan, for the properties `missed`,
// `stale` and `duplicate-pair`.
#pragma once

#include "oracles/alarm.h"
#include "oracles/reference_model.h"

enum { CC_NO_PROXY = -1 };

/// The proxies and the query that an alarm refers to.
typedef struct cc_failing_proxies {
    int32_t a, b; // proxy ids, or CC_NO_PROXY
    bool has_query;
    cc_bounds query;
} cc_failing_proxies;

typedef struct cc_broadphase_counts {
    uint64_t queries, pair_lists;
    uint64_t expected; // number of results found by the linear scan
    uint64_t extra;    // number of tolerated results: false positives, and duplicates within a query
} cc_broadphase_counts;

/// The oracle's state. The struct is large and sparsely written, so allocate it as lazily committed pages.
typedef struct cc_broadphase_oracle {
    const cc_reference_model *model;
    const cc_partitioner *partitioner;
    /// Called for the first violation of each property in one result. `alarm->frames` is 0.
    void (*raise)(void *context, cc_alarm *alarm, const cc_failing_proxies *failing_proxies);
    void *context;
    cc_broadphase_counts counts;
    uint64_t reported; // number of results of the last call

    cc_properties raised;
    cc_failing_proxies failing_proxies;
    cc_id_set scanned, found;
    uint32_t pairs[CC_MAX_PROXIES * CC_ID_SET_WORDS]; // bit matrix: `model->word_count` words per lower id
} cc_broadphase_oracle;

/// Both functions call `oracle->partitioner` and check its results. The caller must have installed the fault
/// handler.
void cc_broadphase_check_query(cc_broadphase_oracle *oracle, cc_bounds box);
void cc_broadphase_check_pairs(cc_broadphase_oracle *oracle);

/// A box formatted as "X Y W H", the syntax of an operation sequence.
typedef struct cc_box_text {
    char text[64];
} cc_box_text;
cc_box_text cc_format_box(cc_bounds box);
