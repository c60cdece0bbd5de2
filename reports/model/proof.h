// The check details that are specific to `prove`.
#pragma once

#include "reports/model/pattern.h"
#include "reports/model/results.h"

/// The set of maps that a proof covers: every map of `cols` by `rows` cells over the tiles in `glyphs`.
typedef struct cc_proof_room {
    int32_t cols, rows, tile_w, tile_h;
    char *glyphs;
} cc_proof_room;

/// Every level size from the minimum to the maximum, in cells.
typedef struct cc_size_range {
    int32_t min_cols, min_rows, max_cols, max_rows;
} cc_size_range;

/// An alarm group with a confirmed counterexample and a complete set of patterns.
typedef struct cc_proof_fault {
    cc_property property;
    char signature[CC_SIGNATURE_SIZE];
    int64_t pattern_count;
    cc_pattern *most_general;
} cc_proof_fault;

/// An alarm group for which no counterexample was found, or whose counterexample did not reproduce.
typedef struct cc_unconfirmed_alarm {
    cc_property property;
    char signature[CC_SIGNATURE_SIZE];
} cc_unconfirmed_alarm;

typedef struct cc_worst_frame {
    int64_t cycles;
    bool is_confirmed;              // a replay took exactly `cycles`; otherwise `cycles` is an upper bound
    char *level_path, *script_path; // paths of the saved run's files; each may be nullptr
} cc_worst_frame;

typedef struct cc_proof_details {
    cc_proof_room room;
    cc_size_range *sizes; // level sizes that the proof covers; nullptr if only the size of `room`
    cc_properties proved; // property mask; empty unless the search was complete and raised no alarm
    bool is_partial;      // the check covers only one shard's starts
    bool is_merged;       // the check is the sum of several partial checks
    CC_LIST(cc_proof_fault) faults;
    CC_LIST(cc_unconfirmed_alarm) unconfirmed;
    cc_worst_frame *worst_frame; // nullptr unless the rule counts cycles
    CC_LIST(cc_pattern_figure) figures;
} cc_proof_details;

extern const cc_schema cc_proof_details_schema, cc_worst_frame_schema;

/// Merges `shard`, another shard's check of the same proof, into `check`, and updates `headline->worst`.
void cc_proof_merge(cc_check *check, const cc_check *shard, cc_headline *headline);
