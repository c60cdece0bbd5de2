// The results that are specific to `fuzz`: the details of a campaign's check, and the paths of an export.
#pragma once

#include "reports/model/schema.h"
#include "reports/model/values.h"

/// The largest size of a set of levels. Each member is a separate maximum, so they may come from different
/// levels.
typedef struct cc_level_extent {
    int32_t cols, rows, width_px, height_px;
} cc_level_extent;

static inline void cc_level_extent_include(cc_level_extent *extent, const cc_level_extent *other) {
    *extent =
        (cc_level_extent){MAX(extent->cols, other->cols), MAX(extent->rows, other->rows),
                          MAX(extent->width_px, other->width_px), MAX(extent->height_px, other->height_px)};
}

typedef struct cc_fuzz_details {
    char *engine; // "libfuzzer" or "afl"
    bool has_sanitizers;
    int64_t seed;
    cc_optional_int resumed_count; // the size of the stored corpus; absent if there was none
    // `declined_count` and `corpus_count` are absent until the campaign ends.
    cc_optional_int declined_count, corpus_count;
    cc_level_extent
        *largest_level; // maximum size of the levels that a mover accepted; nullptr if it accepted no level
} cc_fuzz_details;

/// The absolute paths of the files that `fuzz --export` wrote.
typedef struct cc_exported_target {
    char *program;
    char *seeds;   // the seed directory
    char *mutator; // the library for AFL_CUSTOM_MUTATOR_LIBRARY
} cc_exported_target;

extern const cc_schema cc_fuzz_details_schema, cc_exported_target_schema;

static inline void cc_exported_target_free(cc_exported_target *exported) {
    cc_value_free(&cc_exported_target_schema, exported);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_exported_target, cc_exported_target_free)
