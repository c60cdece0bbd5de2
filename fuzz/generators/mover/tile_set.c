// Classifies a mover's tiles, and derives the level size limits from its contract.
#include "fuzz/generators/mover/tile_set.h"

#include "search/replay/level_limits.h"
#include "sim/level/text_map.h"

static constexpr int32_t DEFAULT_MAX_CELLS = 1 << 15;
static constexpr int32_t LARGE_MAX_CELLS = CC_MAX_LEVEL_SIDE * CC_DEFAULT_MAX_SIDE;

static int32_t measure_solid_height(const cc_level *level, const cc_tile *tile, int32_t x) {
    int32_t height = 0;
    while (height < level->tile_h &&
           tile->pixels[(level->tile_h - 1 - height) * level->tile_w + x] & CC_SOLID)
        height++;
    return height;
}

static void add_tile(cc_tile_set *tile_set, int32_t id) {
    const cc_level *level = tile_set->level;
    const cc_tile *tile = &level->tiles[id];
    const uint8_t tile_index = (uint8_t)tile_set->tile_count++;
    tile_set->tiles[tile_index] = (cc_tile_info){(uint16_t)id, measure_solid_height(level, tile, 0),
                                                 measure_solid_height(level, tile, level->tile_w - 1)};
    const cc_tile_class tile_class = tile->full & CC_SOLID      ? CC_TILE_CLASS_BLOCK
                                     : tile->kinds & CC_SOLID   ? CC_TILE_CLASS_SLOPE
                                     : tile->kinds & CC_ONE_WAY ? CC_TILE_CLASS_PLATFORM
                                                                : CC_TILE_CLASS_OTHER;
    tile_set->by_class[tile_class][tile_set->class_counts[tile_class]++] = tile_index;
    if (tile_class == CC_TILE_CLASS_BLOCK && (!tile_set->wall || tile->glyph == 'W'))
        tile_set->wall = tile_index;
}

static bool set_size_limits(cc_tile_set *tile_set, const cc_limits *limits, int32_t tile_w, int32_t tile_h,
                            GError **error) {
    const int32_t min_side =
        MAX(2 * cc_limits_get_border(limits) + MAX(limits->narrowest_gap, 1), limits->thinnest_wall);
    tile_set->min_cols = MAX(limits->min_cols, min_side);
    tile_set->min_rows = MAX(limits->min_rows, min_side);
    tile_set->limits.cols =
        limits->max_cols ? limits->max_cols : MAX(tile_set->min_cols, CC_DEFAULT_MAX_SIDE);
    tile_set->limits.rows =
        limits->max_rows ? limits->max_rows : MAX(tile_set->min_rows, CC_DEFAULT_MAX_SIDE);
    if (tile_set->min_cols > tile_set->limits.cols || tile_set->min_rows > tile_set->limits.rows)
        return cc_fail(
            error, "no level size satisfies the contract: raise max-cols and max-rows, or lower min-cols, "
                   "min-rows, thinnest-wall or narrowest-gap");
    if (!cc_level_check_size(tile_set->min_cols, tile_set->min_rows, tile_w, tile_h, error))
        return false;
    tile_set->limits.cells =
        MAX(DEFAULT_MAX_CELLS, MAX(tile_set->min_cols, MIN(tile_set->limits.cols, CC_DEFAULT_MAX_SIDE)) *
                                   MAX(tile_set->min_rows, MIN(tile_set->limits.rows, CC_DEFAULT_MAX_SIDE)));
    const int64_t cells_in_pixel_limit = (INT64_C(1) << 32) / ((int64_t)tile_w * tile_h);
    tile_set->large_limits = (cc_size_limits){
        .cols = limits->max_cols ? MIN(limits->max_cols, CC_MAX_LEVEL_SIDE) : CC_MAX_LEVEL_SIDE,
        .rows = limits->max_rows ? MIN(limits->max_rows, CC_MAX_LEVEL_SIDE) : CC_MAX_LEVEL_SIDE,
        .cells = MAX(tile_set->limits.cells, (int32_t)MIN(LARGE_MAX_CELLS, cells_in_pixel_limit))};
    return true;
}

bool cc_tile_set_init(cc_tile_set *tile_set, const cc_rule *rule, int32_t tile_w, int32_t tile_h,
                      GError **error) {
    *tile_set = (cc_tile_set){.rule = rule};
    const cc_limits *limits = &rule->contract.levels;
    if (!set_size_limits(tile_set, limits, tile_w, tile_h, error))
        return false;
    cc_level *level = tile_set->level =
        cc_level_new("a fuzzed level", tile_set->large_limits.cells, 1, tile_w, tile_h);
    level->has_start = true;
    cc_level_add_layer(level, "", true);
    if (!cc_text_map_add_legend(level, rule->mover->legend, error) || !cc_level_merge_layers(level, error))
        return false;
    tile_set->tile_count = 1;
    for (int32_t id = 1; id < level->tile_count && tile_set->tile_count < CC_MAX_TILE_SET_SIZE; id++)
        if (!limits->glyphs || g_utf8_strchr(limits->glyphs, -1, level->tiles[id].glyph))
            add_tile(tile_set, id);
    const int32_t half = tile_w / 2;
    tile_set->spawn.body = (cc_body_rect){{-half, -tile_h, tile_w - half, 0}, 0};
    return tile_set->wall || !limits->framed ||
           cc_fail(error, "the contract sets 'framed', but none of its glyphs is fully solid");
}

void cc_tile_set_draw_border(const cc_tile_set *tile_set, int32_t thickness) {
    const cc_level *level = tile_set->level;
    const uint16_t wall = tile_set->tiles[tile_set->wall].tile;
    for (int32_t row = 0; thickness && row < level->rows; row++) {
        uint16_t *cells = level->cells + row * level->cols;
        const int32_t width = row < thickness || row >= level->rows - thickness ? level->cols : thickness;
        for (int32_t col = 0; col < width; col++)
            cells[col] = cells[level->cols - 1 - col] = wall;
    }
}
