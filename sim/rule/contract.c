// Parses contract overrides, and checks levels against a contract's limits.
#include "sim/rule/contract.h"

#include <stddef.h>

typedef enum field_type { NUMBER, BOOLEAN, TEXT, CHOICE } field_type;

typedef struct field {
    const char *key;
    size_t offset;
    field_type type;
    int32_t max;
    const char *const *choices;
} field;

static const char *const footings[] = {"box", "point", nullptr};

#define AT(member) offsetof(cc_contract, member)
static const field fields[] = {
    {"footing", AT(footing), CHOICE, 0, footings},
    {"step-up", AT(step_up_px), NUMBER, CC_MAX_TILE_SIDE, nullptr},
    {"top-down", AT(top_down), BOOLEAN, 0, nullptr},
    {"overlap-left", AT(tolerance.left_px), NUMBER, CC_MAX_TILE_SIDE, nullptr},
    {"overlap-right", AT(tolerance.right_px), NUMBER, CC_MAX_TILE_SIDE, nullptr},
    {"overlap-top", AT(tolerance.top_px), NUMBER, CC_MAX_TILE_SIDE, nullptr},
    {"overlap-bottom", AT(tolerance.bottom_px), NUMBER, CC_MAX_TILE_SIDE, nullptr},
    {"overlap-frames", AT(tolerance.frames), NUMBER, CC_MAX_TOLERANCE_FRAMES, nullptr},
    {"gap", AT(tolerance.gap_px), NUMBER, CC_MAX_TILE_SIDE, nullptr},
    {"grounded-frames", AT(tolerance.grounded_frames), NUMBER, CC_MAX_TOLERANCE_FRAMES, nullptr},
    {"min-cols", AT(levels.min_cols), NUMBER, CC_MAX_LEVEL_SIDE, nullptr},
    {"min-rows", AT(levels.min_rows), NUMBER, CC_MAX_LEVEL_SIDE, nullptr},
    {"max-cols", AT(levels.max_cols), NUMBER, CC_MAX_LEVEL_SIDE, nullptr},
    {"max-rows", AT(levels.max_rows), NUMBER, CC_MAX_LEVEL_SIDE, nullptr},
    {"tile-width", AT(levels.tile_w), NUMBER, CC_MAX_TILE_SIDE, nullptr},
    {"tile-height", AT(levels.tile_h), NUMBER, CC_MAX_TILE_SIDE, nullptr},
    {"glyphs", AT(levels.glyphs), TEXT, 0, nullptr},
    {"framed", AT(levels.framed), BOOLEAN, 0, nullptr},
    {"thinnest-wall", AT(levels.thinnest_wall), NUMBER, CC_MAX_LEVEL_SIDE, nullptr},
    {"narrowest-gap", AT(levels.narrowest_gap), NUMBER, CC_MAX_LEVEL_SIDE, nullptr},
    {"edge-left", AT(edges[CC_SIDE_LEFT]), CHOICE, 0, cc_edge_names},
    {"edge-right", AT(edges[CC_SIDE_RIGHT]), CHOICE, 0, cc_edge_names},
    {"edge-top", AT(edges[CC_SIDE_TOP]), CHOICE, 0, cc_edge_names},
    {"edge-bottom", AT(edges[CC_SIDE_BOTTOM]), CHOICE, 0, cc_edge_names},
    {"steady", AT(steady), TEXT, 0, nullptr},
    {"off", AT(off), TEXT, 0, nullptr},
};

static bool is_forever(const field *field_info, int32_t value) {
    return field_info->offset == AT(tolerance.frames) && value == CC_FOREVER;
}

static bool set_field(cc_contract *contract, const field *field_info, const cc_ini_entry *entry,
                      GError **error) {
    void *member = (char *)contract + field_info->offset;
    int32_t *number = member;
    bool flag = false;
    switch (field_info->type) {
    case NUMBER:
        *number = CC_FOREVER;
        return (is_forever(field_info, *number) && cc_token_equals(entry->value, "forever")) ||
               cc_ini_parse_int(entry, 0, field_info->max, number, error);
    case BOOLEAN:
        if (!cc_ini_parse_bool(entry, &flag, error))
            return false;
        *number = flag;
        return true;
    case TEXT:
        *(const char **)member = entry->value;
        return true;
    case CHOICE:
        break;
    }
    *number = cc_token_find(field_info->choices, entry->value);
    g_autofree char *choices = g_strjoinv(", ", (char **)field_info->choices);
    return *number >= 0 || cc_ini_fail(entry, error, "%s must be one of %s", entry->key, choices);
}

static bool apply_entry(cc_contract *contract, const cc_ini_entry *entry, GError **error) {
    g_autoptr(GString) keys = g_string_new(nullptr);
    for (const field *field_info = fields; field_info < fields + G_N_ELEMENTS(fields); field_info++) {
        if (g_str_equal(entry->key, field_info->key))
            return set_field(contract, field_info, entry, error);
        g_string_append_printf(keys, " %s", field_info->key);
    }
    return cc_ini_fail(entry, error, "unknown key '%s'; [contract] has:%s", entry->key, keys->str);
}

bool cc_contract_apply_ini(cc_contract *contract, const cc_ini *ini, GError **error) {
    for (uint32_t i = 0; ini && i < ini->count; i++)
        if (g_str_equal(ini->entries[i].section, "contract") &&
            !apply_entry(contract, &ini->entries[i], error))
            return false;
    for (const field *field_info = fields; field_info < fields + G_N_ELEMENTS(fields); field_info++) {
        const int32_t value = *(const int32_t *)(const void *)((const char *)contract + field_info->offset);
        if (field_info->type == NUMBER && (value < 0 || value > field_info->max) &&
            !is_forever(field_info, value))
            return cc_fail(error, "the contract's %s must be from 0 to %d", field_info->key, field_info->max);
    }
    for (int32_t side = 0; side < CC_SIDES; side++)
        if (contract->edges[side] == CC_EDGE_WRAP)
            contract->edges[side ^ 1] = CC_EDGE_WRAP;
    const cc_tolerance *allowed = &contract->tolerance;
    const bool has_depth = allowed->left_px || allowed->right_px || allowed->top_px || allowed->bottom_px;
    return has_depth == (allowed->frames != 0) ||
           cc_fail(error, "the contract's overlap needs both a depth in pixels and a duration in frames");
}

static bool check_dimension(const char *name, int32_t size, int32_t min, int32_t max, GError **error) {
    if (size < min)
        return cc_fail(error, "it has %d %s and the rule needs at least %d", size, name, min);
    return !max || size <= max ||
           cc_fail(error, "it has %d %s and the rule holds at most %d", size, name, max);
}

static bool check_cells(const cc_limits *limits, const cc_level *level, GError **error) {
    g_autofree bool *is_allowed = g_new(bool, (size_t)level->tile_count);
    for (int32_t id = 0; id < level->tile_count; id++)
        is_allowed[id] = !id || !limits->glyphs || g_utf8_strchr(limits->glyphs, -1, level->tiles[id].glyph);
    for (int32_t row = 0; row < level->rows; row++) {
        for (int32_t col = 0; col < level->cols; col++) {
            const uint16_t id = level->cells[row * level->cols + col];
            if (!is_allowed[id]) {
                char glyph[8] = {0};
                g_unichar_to_utf8(level->tiles[id].glyph, glyph);
                return cc_fail(error, "row %d has '%s' in column %d, and the rule's tiles are %s", row + 1,
                               level->tiles[id].glyph < 128 ? glyph : "a shape of its own", col + 1,
                               limits->glyphs);
            }
            if (limits->framed && !(level->tiles[id].full & CC_SOLID) &&
                (!row || !col || row == level->rows - 1 || col == level->cols - 1))
                return cc_fail(error, "the rule needs a frame of walls, and row %d is open in column %d",
                               row + 1, col + 1);
        }
    }
    return true;
}

bool cc_limits_check_level(const cc_limits *limits, const cc_level *level, GError **error) {
    if (!level->has_start)
        return cc_fail(error,
                       "it has no start; add 'start X Y' or an '@' to a text map, or pass --start X,Y");
    if ((limits->tile_w && level->tile_w != limits->tile_w) ||
        (limits->tile_h && level->tile_h != limits->tile_h))
        return cc_fail(error, "its cells are %d by %d pixels and the rule's are %d by %d", level->tile_w,
                       level->tile_h, limits->tile_w, limits->tile_h);
    return check_dimension("columns", level->cols, limits->min_cols, limits->max_cols, error) &&
           check_dimension("rows", level->rows, limits->min_rows, limits->max_rows, error) &&
           check_cells(limits, level, error);
}
