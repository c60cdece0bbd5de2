// The results of the `level` command: a summary of each parsed level, or the matches of a rule's failing
// patterns in each level.
#pragma once

#include "reports/model/pattern.h"
#include "reports/model/verdict.h"
#include "sim/level/level.h"

constexpr int32_t CC_PIXEL_KIND_COUNT = 6;

typedef struct cc_level_summary {
    char *name;
    char *format_name;
    int32_t cols, rows, tile_w, tile_h;
    cc_optional_int start_x, start_y;
    int64_t air_cell_count;
    int64_t cell_counts[CC_PIXEL_KIND_COUNT]; // number of cells that have a pixel of each kind, indexed by
                                              // bit number
    cc_string_list notes;
    char *picture_path; // nullptr if no picture was saved
} cc_level_summary;

typedef struct cc_level_report {
    CC_LIST(cc_level_summary) levels;
} cc_level_report;

typedef struct cc_level_matches {
    char *name;
    cc_pattern_matches matches;
} cc_level_matches;

typedef struct cc_level_pattern_report {
    cc_verdict verdict;
    CC_LIST(cc_level_matches) levels; // empty if the rule's patterns are unknown
    uint64_t match_count;
    char *inconclusive_reason; // why a level without matches may still have a fault; or nullptr
} cc_level_pattern_report;

extern const cc_schema cc_level_report_schema, cc_level_pattern_report_schema;

[[nodiscard]] cc_level_summary cc_summarize_level(const cc_level *level, const char *format_name);

static inline void cc_level_report_clear(cc_level_report *report) {
    cc_value_clear(&cc_level_report_schema, report);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cc_level_report, cc_level_report_clear)

static inline void cc_level_pattern_report_clear(cc_level_pattern_report *report) {
    cc_value_clear(&cc_level_pattern_report_schema, report);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cc_level_pattern_report, cc_level_pattern_report_clear)
