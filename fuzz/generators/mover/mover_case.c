// Encodes and decodes mover cases, and expands them into a level and a script.
#include "fuzz/generators/mover/mover_case.h"

#include "oracles/filter_oracle.h"
#include "oracles/terrain.h"
#include "search/replay/level_limits.h"

#include <string.h>

// Copies the next `requested` bytes of the input to `to`, padding with zeros past the end of the input.
static void consume_bytes(void *to, size_t requested, const uint8_t **bytes, size_t *size) {
    const size_t count = MIN(requested, *size);
    memcpy(to, *bytes, count);
    if (count < requested)
        memset((uint8_t *)to + count, 0, requested - count);
    *bytes += count;
    *size -= count;
}

const cc_tile_set *cc_mover_case_decode(cc_mover_case *mover_case, const cc_tile_set_list *tile_sets,
                                        const uint8_t *bytes, size_t size) {
    struct cc_mover_case_header *header = &mover_case->header;
    consume_bytes(header, sizeof *header, &bytes, &size);
    header->tile_set %= (uint8_t)tile_sets->count;
    const cc_tile_set *tile_set = &tile_sets->items[header->tile_set];
    header->hold_count = CLAMP(header->hold_count, 1, CC_MAX_HOLDS);
    header->cols = (uint8_t)CLAMP(header->cols, 1, MIN(CC_MAX_WINDOW, tile_set->limits.cols));
    header->rows = (uint8_t)CLAMP(header->rows, 1, MIN(CC_MAX_WINDOW, tile_set->limits.rows));
    const int32_t min_rows = MAX(header->rows, tile_set->min_rows);
    const cc_size_limits *limits =
        header->flags & CC_MOVER_CASE_LARGE ? &tile_set->large_limits : &tile_set->limits;
    header->level_cols = (uint16_t)CLAMP(header->level_cols, MAX(header->cols, tile_set->min_cols),
                                         MIN(limits->cols, limits->cells / min_rows));
    header->level_rows =
        (uint16_t)CLAMP(header->level_rows, min_rows, MIN(limits->rows, limits->cells / header->level_cols));
    header->window_col = (uint16_t)MIN(header->window_col, header->level_cols - header->cols);
    header->window_row = (uint16_t)MIN(header->window_row, header->level_rows - header->rows);
    header->start_x = CLAMP(header->start_x, -(1 << 24), 1 << 24);
    header->start_y = CLAMP(header->start_y, -(1 << 24), 1 << 24);
    consume_bytes(mover_case->holds, header->hold_count * sizeof(cc_hold), &bytes, &size);
    consume_bytes(mover_case->cells, (size_t)header->cols * header->rows, &bytes, &size);
    return tile_set;
}

size_t cc_mover_case_encode(const cc_mover_case *mover_case, uint8_t *bytes) {
    const struct cc_mover_case_header *header = &mover_case->header;
    uint8_t *end = mempcpy(bytes, header, sizeof *header);
    end = mempcpy(end, mover_case->holds, header->hold_count * sizeof(cc_hold));
    end = mempcpy(end, mover_case->cells, (size_t)header->cols * header->rows);
    return (size_t)(end - bytes);
}

// An index of `tile_count` or above selects a zeroed entry of the tile set, which is air.
static void draw_cells(const cc_mover_case *mover_case, const cc_tile_set *tile_set) {
    const struct cc_mover_case_header header = mover_case->header;
    uint16_t *cell = tile_set->level->cells;
    for (int32_t row = 0; row < header.level_rows; row++) {
        const uint8_t *tile_indices =
            mover_case->cells + CLAMP(row - header.window_row, 0, header.rows - 1) * header.cols;
        if (row && (row <= header.window_row || row >= header.window_row + header.rows)) {
            cell = mempcpy(cell, cell - header.level_cols, header.level_cols * sizeof *cell);
            continue;
        }
        const uint16_t *const end = cell + header.level_cols;
        for (int32_t col = 0; col < header.window_col; col++)
            *cell++ = tile_set->tiles[tile_indices[0]].tile;
        for (int32_t col = 0; col < header.cols; col++)
            *cell++ = tile_set->tiles[tile_indices[col]].tile;
        while (cell < end)
            *cell++ = tile_set->tiles[tile_indices[header.cols - 1]].tile;
    }
}

// Clamps `requested` so that the body's extent [low, high) stays `margin` pixels inside [0, size).
// Returns false if the body does not fit.
static bool clamp_start(int32_t *start, int32_t requested, int32_t low, int32_t high, int32_t size,
                        int32_t margin) {
    *start = CLAMP(requested, margin - MIN(low, 0), size - margin - high);
    return *start + low >= margin && *start + high <= size - margin;
}

static bool choose_start(const cc_mover_case *mover_case, const cc_tile_set *tile_set, int32_t border_cells) {
    cc_level *level = tile_set->level;
    const cc_rect box = tile_set->spawn.body.box;
    const int32_t w = level->tile_w;
    const int32_t h = level->tile_h;
    if (!clamp_start(&level->start_x, mover_case->header.start_x + mover_case->header.window_col * w,
                     box.left, MAX(box.right, 1), cc_level_get_width_px(level), border_cells * w) ||
        !clamp_start(&level->start_y, mover_case->header.start_y + mover_case->header.window_row * h, box.top,
                     MAX(box.bottom, 0), cc_level_get_height_px(level), border_cells * h))
        return false;
    if (!tile_set->spawn.snaps)
        return true;
    level->start_x = level->start_x / w * w + w / 2;
    level->start_y = (level->start_y + h - 1) / h * h;
    const cc_rect inside = {border_cells * w, border_cells * h,
                            cc_level_get_width_px(level) - border_cells * w,
                            cc_level_get_height_px(level) - border_cells * h};
    const cc_rect placed = cc_rect_translate(box, level->start_x, level->start_y);
    return placed.left >= inside.left && placed.right <= inside.right && placed.bottom <= inside.bottom;
}

// Returns true if `terrain` would stop the falling body in the pixel rows [top, bottom).
static bool is_fall_blocked(const cc_terrain *terrain, cc_body_rect rect, int32_t top, int32_t bottom) {
    const cc_rect footing = cc_terrain_get_footing(terrain, rect);
    return cc_pixels_has_kind(&terrain->pixels, (cc_rect){footing.left, top, footing.right, bottom},
                              CC_SOLID | CC_ONE_WAY) ||
           cc_pixels_has_kind(&terrain->pixels, (cc_rect){rect.box.left, top, rect.box.right, bottom},
                              CC_WALL);
}

// Returns the distance from the body to the surface below it, or 0 if there is none.
static int32_t measure_drop_px(const cc_terrain *terrain, cc_body_rect rect) {
    const int32_t h = terrain->pixels.level->tile_h;
    for (int32_t y = rect.box.bottom; y <= terrain->pixels.height; y = (y / h + 1) * h) {
        if (!is_fall_blocked(terrain, rect, y, (y / h + 1) * h))
            continue;
        while (!is_fall_blocked(terrain, rect, y, y + 1))
            y++;
        return y < terrain->pixels.height || terrain->pixels.edges[CC_SIDE_BOTTOM] == CC_EDGE_CLOSED
                   ? y - rect.box.bottom
                   : 0;
    }
    return 0;
}

const char *cc_mover_case_build_level(const cc_mover_case *mover_case, const cc_tile_set *tile_set) {
    const cc_contract *contract = &tile_set->rule->contract;
    const int32_t border_cells = cc_limits_get_border(&contract->levels);
    cc_level *level = tile_set->level;
    level->cols = mover_case->header.level_cols;
    level->rows = mover_case->header.level_rows;
    if (!choose_start(mover_case, tile_set, border_cells))
        return "the body does not fit the level";
    draw_cells(mover_case, tile_set);
    cc_tile_set_draw_border(tile_set, border_cells);

    cc_terrain terrain = {.contract = contract};
    cc_pixels_init(&terrain.pixels, level, contract->edges);
    const cc_body_rect rect = cc_body_rect_translate(tile_set->spawn.body, level->start_x, level->start_y);
    if (cc_terrain_check_overlap(&terrain, rect)) {
        const cc_rect cells = cc_pixels_get_cell_range(&terrain.pixels, rect.box);
        for (int32_t row = cells.top; row < cells.bottom; row++)
            for (int32_t col = cells.left; col < cells.right; col++)
                level->cells[row * level->cols + col] = 0;
    }
    if (!cc_limits_impose(&contract->levels, level))
        return "the level is too small for thinnest-wall and narrowest-gap";
    if (tile_set->spawn.needs_support ||
        (mover_case->header.flags & CC_MOVER_CASE_GROUNDED && !contract->top_down))
        level->start_y += measure_drop_px(&terrain, rect);
    return nullptr;
}

uint32_t cc_mover_case_expand_holds(const cc_mover_case *mover_case, const cc_rule *rule, uint32_t *buttons) {
    const uint32_t button_mask = cc_make_low_mask(rule->button_count);
    uint32_t frames = 0;
    for (const cc_hold *hold = mover_case->holds; hold < mover_case->holds + mover_case->header.hold_count;
         hold++) {
        const uint32_t end = MIN(frames + MAX(hold->frames, 1), CC_MAX_MOVER_CASE_FRAMES);
        for (const uint32_t value = hold->buttons & button_mask; frames < end; frames++)
            buttons[frames] = value;
    }
    return frames;
}
