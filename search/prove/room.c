// Builds the room of a proof from the rule's contract.
#include "search/prove/room.h"

#include "search/replay/body_probe.h"
#include "sim/level/text_map.h"

enum { DEFAULT_TILE_PX = 8 };

static bool choose_tiles(cc_room *room, const cc_rule *rule, GError **error) {
    const cc_limits *limits = &rule->contract.levels;
    const cc_level *level = room->level;
    for (int32_t id = 0; id < level->tile_count; id++) {
        if (id && limits->glyphs && !g_utf8_strchr(limits->glyphs, -1, level->tiles[id].glyph))
            continue;
        if (room->tile_count == CC_MAX_PROOF_TILES)
            return cc_fail(error,
                           "%s: a proof supports at most %d tiles; list fewer in the contract's glyphs",
                           rule->spec->argument, CC_MAX_PROOF_TILES);
        const cc_tile_mask tile = 1u << room->tile_count;
        room->ids[room->tile_count++] = (uint16_t)id;
        room->inside |= tile;
        room->border |= !limits->framed || level->tiles[id].full & CC_SOLID ? tile : 0;
    }
    return room->border ||
           cc_fail(error, "%s: the contract requires a frame of walls, but its glyphs include no solid tile",
                   rule->spec->argument);
}

cc_room *cc_room_new(const cc_rule *rule, int32_t cols, int32_t rows, GError **error) {
    const cc_limits *limits = &rule->contract.levels;
    g_autoptr(cc_room) room = g_new0(cc_room, 1);
    room->level = cc_level_new("room", cols, rows, limits->tile_w ? limits->tile_w : DEFAULT_TILE_PX,
                               limits->tile_h ? limits->tile_h : DEFAULT_TILE_PX);
    room->level->has_start = true;
    cc_level_add_layer(room->level, "tiles", true);
    if (!cc_text_map_add_legend(room->level, rule->mover->legend, error) ||
        !cc_level_merge_layers(room->level, error) || !choose_tiles(room, rule, error))
        return nullptr;
    cc_room_reset_cells(room);
    return cc_rule_check_level(rule, room->level, error) ? g_steal_pointer(&room) : nullptr;
}

void cc_room_free(cc_room *room) {
    if (room)
        cc_level_free(room->level);
    g_free(room);
}

cc_tile_mask cc_room_get_allowed_tiles(const cc_room *room, int32_t col, int32_t row) {
    const bool on_border = !col || !row || col == room->level->cols - 1 || row == room->level->rows - 1;
    return on_border ? room->border : room->inside;
}

void cc_room_set_tile(cc_room *room, int32_t col, int32_t row, uint32_t tile) {
    const int32_t index = row * room->level->cols + col;
    room->level->cells[index] = room->level->layers[0].cells[index] = room->ids[tile];
}

void cc_room_reset_cells(cc_room *room) {
    for (int32_t row = 0; row < room->level->rows; row++)
        for (int32_t col = 0; col < room->level->cols; col++)
            cc_room_set_tile(room, col, row, cc_get_first_tile(cc_room_get_allowed_tiles(room, col, row)));
}

// The scan begins at the center of `room`. After a hang it skips a row of pixels, because thousands of loads
// may hang.
bool cc_room_find_start(cc_room *room, cc_rule *rule, cc_body_rect *body, GError **error) {
    cc_level *level = room->level;
    const int32_t width = cc_level_get_width_px(level);
    const int32_t count = width * cc_level_get_height_px(level);
    cc_body_probe probe = {};
    for (int32_t i = 0; i < count && !probe.is_observed; i++) {
        const int32_t pixel = (i + count / width / 2 * width + width / 2) % count;
        level->start_x = pixel % width;
        level->start_y = pixel / width + 1;
        probe = cc_probe_body(rule, level);
        if (cc_rule_fault.violated & CC_BIT(CC_HANG)) {
            cc_watchdog_set_timeout_ms(CC_EXPECTED_HANG_TIMEOUT_MS);
            i += width - 1;
        }
    }
    *body = probe.rect;
    return probe.is_observed ||
           cc_fail(error,
                   "%s accepts no start position in an empty room of %d by %d cells: %s; try another --size",
                   rule->spec->argument, level->cols, level->rows, probe.failure);
}

char *cc_room_format_glyphs(const cc_room *room, cc_tile_mask tiles) {
    GString *glyphs = g_string_new(nullptr);
    for (; tiles; tiles &= tiles - 1)
        g_string_append_unichar(glyphs, cc_room_get_tile(room, cc_get_first_tile(tiles))->glyph);
    return g_string_free(glyphs, false);
}

cc_cell cc_room_get_foot_cell(const cc_room *room, int32_t x, int32_t y) {
    const cc_level *level = room->level;
    return (cc_cell){CLAMP(x / level->tile_w, 0, level->cols - 1),
                     CLAMP((y - 1) / level->tile_h, 0, level->rows - 1)};
}
