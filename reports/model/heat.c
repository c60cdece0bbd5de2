// Accumulates heat maps.
#include "reports/model/heat.h"

#include "sim/level/text_map.h"

constexpr int64_t MAX_PATCH_COUNT = 1 << 18;

cc_heat *cc_heat_new(const cc_level *level) {
    cc_heat *heat = g_new0(cc_heat, 1);
    heat->level = level;
    do {
        heat->patch_px = MAX(2 * heat->patch_px, 1);
        heat->cols = (cc_level_get_width_px(level) - 1) / heat->patch_px + 1;
        heat->rows = (cc_level_get_height_px(level) - 1) / heat->patch_px + 1;
    } while ((int64_t)heat->cols * heat->rows > MAX_PATCH_COUNT);
    heat->visits = g_new0(uint32_t, (size_t)heat->cols * heat->rows);
    heat->violated = g_new0(cc_properties, (size_t)heat->cols * heat->rows);
    return heat;
}

void cc_heat_free(cc_heat *heat) {
    if (!heat)
        return;
    g_free(heat->visits);
    g_free(heat->violated);
    g_free(heat);
}

int32_t cc_heat_get_patch_index(const cc_heat *heat, int32_t x, int32_t y) {
    // The foot is one pixel below the body, so the body's bottom row is y - 1.
    const int32_t col = CLAMP(x / heat->patch_px, 0, heat->cols - 1);
    const int32_t row = CLAMP((y - 1) / heat->patch_px, 0, heat->rows - 1);
    return row * heat->cols + col;
}

void cc_heat_add_visits(cc_heat *heat, int32_t x, int32_t y, uint32_t visits, cc_properties violated) {
    const int32_t index = cc_heat_get_patch_index(heat, x, y);
    heat->visits[index] = (uint32_t)MIN((uint64_t)heat->visits[index] + visits, INT32_MAX);
    heat->violated[index] |= violated;
}

cc_heat_map *cc_heat_build_map(const cc_heat *heat) {
    cc_heat_map *map = g_new(cc_heat_map, 1);
    *map = (cc_heat_map){
        .level = cc_text_map_format(heat->level), .patch_px = heat->patch_px, .cols = heat->cols};
    for (uint32_t i = 0; i < (uint32_t)(heat->cols * heat->rows); i++)
        if (heat->visits[i] || heat->violated[i])
            cc_list_append(&map->patches, (cc_heat_patch){i, heat->visits[i], heat->violated[i]});
    return map;
}
