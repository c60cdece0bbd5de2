// Summarizes a level.
#include "reports/model/level_report.h"

static_assert(CC_ALL_KINDS == (1 << CC_PIXEL_KIND_COUNT) - 1);

cc_level_summary cc_summarize_level(const cc_level *level, const char *format_name) {
    cc_level_summary summary = {.name = g_strdup(level->name),
                                .format_name = g_strdup(format_name),
                                .cols = level->cols,
                                .rows = level->rows,
                                .tile_w = level->tile_w,
                                .tile_h = level->tile_h};
    if (level->has_start) {
        summary.start_x = CC_OPTIONAL_INT(level->start_x);
        summary.start_y = CC_OPTIONAL_INT(level->start_y);
    }
    int64_t counts_by_mask[CC_ALL_KINDS + 1] = {};
    for (int32_t i = 0; i < level->cols * level->rows; i++)
        counts_by_mask[level->tiles[level->cells[i]].kinds]++;
    summary.air_cell_count = counts_by_mask[0];
    for (int32_t bit = 0; bit < CC_PIXEL_KIND_COUNT; bit++)
        for (int32_t mask = 0; mask <= CC_ALL_KINDS; mask++)
            summary.cell_counts[bit] += mask >> bit & 1 ? counts_by_mask[mask] : 0;
    for (const char *const *note = cc_level_get_notes(level); *note; note++)
        cc_string_list_add(&summary.notes, *note);
    return summary;
}
