// Enforces `thinnest_wall` and `narrowest_gap`. Repairs only clear cells, so the loop terminates and every
// free position stays free.
#include "search/replay/level_limits.h"

typedef enum repair_result { UNCHANGED, CLEARED, IMPOSSIBLE } repair_result;

// A row or a column.
typedef struct cell_line {
    const cc_tile *tiles;
    uint16_t *cells;
    int32_t length, stride;
    bool vertical;
    int32_t first, last; // inclusive range of the cells that may be cleared
} cell_line;

static const cc_tile *get_tile(const cell_line *line, int32_t index) {
    return &line->tiles[line->cells[index * line->stride]];
}

static bool is_solid(const cell_line *line, int32_t index) {
    return get_tile(line, index)->kinds & CC_SOLID;
}

static repair_result clear_cells(const cell_line *line, int32_t from, int32_t to) {
    if (from < line->first || to - 1 > line->last)
        return IMPOSSIBLE;
    for (int32_t i = from; i < to; i++)
        line->cells[i * line->stride] = 0;
    return CLEARED;
}

static repair_result repair_line(const cc_limits *limits, const cell_line *line) {
    repair_result worst = UNCHANGED;
    for (int32_t from = 0, to = 0; from < line->length; from = to) {
        const bool solid = is_solid(line, from);
        int32_t size = 0;
        for (; to < line->length && is_solid(line, to) == solid; to++)
            size += !solid || !line->vertical || get_tile(line, to)->full & CC_SOLID;
        repair_result result = UNCHANGED;
        if (solid && limits->thinnest_wall > 1 && size < limits->thinnest_wall)
            result = clear_cells(line, from, to);
        else if (!solid && size < limits->narrowest_gap)
            result = to <= line->last ? clear_cells(line, to, to + 1) : clear_cells(line, from - 1, from);
        if (result == CLEARED && !solid && to <= line->last)
            to = from; // measure the gap again
        worst = MAX(worst, result);
    }
    return worst;
}

static repair_result repair_level(const cc_limits *limits, const cc_level *level, int32_t margin) {
    repair_result worst = UNCHANGED;
    if (limits->thinnest_wall <= 1 && limits->narrowest_gap <= 1)
        return worst;
    for (int32_t i = 0; i < level->rows + level->cols; i++) {
        const bool vertical = i >= level->rows;
        const int32_t index = vertical ? i - level->rows : i;
        const int32_t length = vertical ? level->rows : level->cols;
        const int32_t lines = vertical ? level->cols : level->rows;
        const bool in_margin = index < margin || index >= lines - margin;
        const cell_line line = {level->tiles,
                                level->cells + (vertical ? index : index * level->cols),
                                length,
                                vertical ? level->cols : 1,
                                vertical,
                                margin,
                                in_margin ? -1 : length - 1 - margin};
        const repair_result result = repair_line(limits, &line);
        worst = MAX(worst, result);
    }
    return worst;
}

bool cc_limits_impose(const cc_limits *limits, cc_level *level) {
    repair_result result = CLEARED;
    while (result == CLEARED)
        result = repair_level(limits, level, cc_limits_get_border(limits));
    return result == UNCHANGED;
}

bool cc_limits_are_satisfied(const cc_limits *limits, const cc_level *level) {
    return repair_level(limits, level, CC_MAX_LEVEL_SIDE) == UNCHANGED;
}
