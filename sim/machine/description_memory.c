// Parses the sections of a machine's .ini that locate data in memory: [map], [screen], [body] and [counters].
#include "sim/machine/description.h"

#include "sim/level/level.h"

#include <string.h>

enum { SPECTRUM_SCREEN_BYTES = 6912, MAX_BORDER = 16 };

const char *const cc_body_part_names[] = {
    "x",     "y",        "left",     "top",      "width", "height",     "refused-x", "refused-y",
    "label", "grounded", "climbing", "dropping", "dead",  "teleported", "exited",    nullptr};

static bool parse_entry_value(cc_machine_description *self, const cc_ini_entry *entry,
                              const cc_expression **slot, GError **error) {
    *slot = cc_description_parse_expression(self, entry, entry->value, error);
    return *slot != nullptr;
}

static bool parse_variable(cc_machine_description *self, const cc_ini_entry *entry,
                           const cc_expression **slot, GError **error) {
    return parse_entry_value(self, entry, slot, error) &&
           (!cc_expression_is_symbol(*slot) ||
            cc_ini_fail(entry, error,
                        "%s alone is an address; write byte(%s) or word(%s) for the value stored there",
                        entry->value, entry->value, entry->value));
}

// Parses "tile = GLYPHS VALUE".
static bool read_tile(cc_machine_description *self, const cc_ini_entry *entry, GError **error) {
    const size_t count = strcspn(entry->value, " \t");
    if (!entry->value[count])
        return cc_ini_fail(entry, error, "write the glyph and then its stored value, as in 'tile = W $0F'");
    const cc_expression *parsed = cc_description_parse_expression(self, entry, entry->value + count, error);
    if (!parsed)
        return false;
    const int32_t value = cc_expression_get_constant_word(parsed);
    if (value < 0)
        return cc_ini_fail(entry, error, "a tile's value must be a constant from 0 to 65535");
    for (const char *glyph = entry->value; glyph < entry->value + count; glyph++) {
        if (!g_ascii_isgraph(*glyph))
            return cc_ini_fail(entry, error, "a tile's glyph must be an ASCII character");
        self->map.values[(uint8_t)*glyph] = (uint16_t)value;
        if (!strchr(self->map.glyphs->str, *glyph))
            g_string_append_c(self->map.glyphs, *glyph);
    }
    return true;
}

static bool read_map(cc_machine_description *self, const cc_ini_entry *entry, GError **error) {
    cc_map_description *map = &self->map;
    const char *key = entry->key;
    map->entry = map->entry ? map->entry : entry;
    if (g_str_equal(key, "address"))
        return parse_entry_value(self, entry, &map->address, error);
    if (g_str_equal(key, "row-stride") || g_str_equal(key, "col-stride"))
        return parse_entry_value(self, entry, *key == 'r' ? &map->row_stride : &map->col_stride, error);
    if (g_str_equal(key, "cols") || g_str_equal(key, "rows"))
        return cc_ini_parse_int(entry, 1, CC_MAX_LEVEL_SIDE, *key == 'r' ? &map->rows : &map->cols, error);
    if (g_str_equal(key, "cell-bytes"))
        return cc_ini_parse_int(entry, 1, 2, &map->cell_bytes, error);
    if (g_str_equal(key, "margin"))
        return cc_ini_parse_int(entry, 0, CC_MEMORY_SIZE, &map->margin, error);
    if (g_str_equal(key, "border"))
        return cc_ini_parse_int(entry, 0, MAX_BORDER, &map->border, error);
    if (g_str_equal(key, "changes"))
        return cc_ini_parse_bool(entry, &map->is_mutable, error);
    if (g_str_equal(key, "tile"))
        return read_tile(self, entry, error);
    if (!g_str_equal(key, "glyph"))
        return cc_ini_fail(entry, error,
                           "unknown key '%s'; [map] has address, cols, rows, tile, glyph, row-stride, "
                           "col-stride, cell-bytes, border, margin and changes",
                           key);
    g_string_append_printf(map->legend, "glyph %s\n", entry->value);
    return true;
}

static bool read_screen(cc_machine_description *self, const cc_ini_entry *entry, GError **error) {
    cc_screen_description *screen = &self->screen;
    const char *key = entry->key;
    if (g_str_equal(key, "address") || g_str_equal(key, "figure"))
        return parse_entry_value(self, entry, *key == 'a' ? &screen->address : &screen->figure, error);
    if (g_str_equal(key, "cols") || g_str_equal(key, "rows"))
        return cc_ini_parse_int(entry, 1, 128, *key == 'r' ? &screen->rows : &screen->cols, error);
    if (g_str_equal(key, "attribute"))
        return parse_entry_value(self, entry, &screen->attribute, error);
    if (g_str_equal(key, "pattern"))
        return cc_ini_parse_bool(entry, &screen->has_pattern, error);
    return cc_ini_fail(entry, error,
                       "unknown key '%s'; [screen] has address, figure, attribute, cols, rows and pattern",
                       key);
}

static bool read_body(cc_machine_description *self, const cc_ini_entry *entry, GError **error) {
    const int32_t part = cc_token_find(cc_body_part_names, entry->key);
    if (part == CC_BODY_WIDTH || part == CC_BODY_HEIGHT)
        return parse_entry_value(self, entry, &self->body[part], error);
    if (part >= 0)
        return parse_variable(self, entry, &self->body[part], error);
    g_autofree char *known = g_strjoinv(", ", (char **)cc_body_part_names);
    if (!g_str_equal(entry->key, "labels"))
        return cc_ini_fail(entry, error, "unknown key '%s'; [body] has %s and labels", entry->key, known);
    g_strfreev(self->labels);
    self->labels = cc_split_tokens(entry->value, ",");
    return true;
}

static bool read_counter(cc_machine_description *self, const cc_ini_entry *entry, GError **error) {
    const cc_expression *value = nullptr;
    if (strpbrk(entry->original_key, " \t,"))
        return cc_ini_fail(entry, error, "a counter's name must not contain spaces or commas");
    if (!parse_variable(self, entry, &value, error))
        return false;
    g_string_append_printf(self->counter_names, "%s ", entry->original_key);
    g_ptr_array_add(self->counters, (void *)value);
    return true;
}

bool cc_description_read_memory_entry(cc_machine_description *self, const cc_ini_entry *entry,
                                      GError **error) {
    if (g_str_equal(entry->section, "map"))
        return read_map(self, entry, error);
    if (g_str_equal(entry->section, "screen"))
        return read_screen(self, entry, error);
    if (g_str_equal(entry->section, "body"))
        return read_body(self, entry, error);
    return !g_str_equal(entry->section, "counters") || read_counter(self, entry, error);
}

static bool check_map(const cc_map_description *map, GError **error) {
    if (!map->address || map->glyphs->len == 1)
        return cc_ini_fail(map->entry, error,
                           "[map] needs an address, and a line such as 'tile = W $0F' "
                           "for each tile");
    for (const char *glyph = map->glyphs->str; *glyph; glyph++)
        if (map->values[(uint8_t)*glyph] >> 8 * map->cell_bytes)
            return cc_ini_fail(map->entry, error, "the value of '%c' needs 'cell-bytes = 2'", *glyph);
    return true;
}

static bool check_screen(cc_machine_description *self, const cc_ini_entry *entry, GError **error) {
    cc_screen_description *screen = &self->screen;
    const bool is_bitmap = self->system == CC_SPECTRUM && !screen->cols;
    screen->format = is_bitmap ? CC_SCREEN_SPECTRUM : CC_SCREEN_CHARACTERS;
    screen->size = is_bitmap ? SPECTRUM_SCREEN_BYTES : screen->cols * screen->rows;
    return (screen->address && screen->figure && screen->size) ||
           cc_ini_fail(
               entry, error,
               "[screen] needs address and figure, and cols and rows too unless it is a Spectrum's bitmap");
}

bool cc_description_check_memory_sections(cc_machine_description *self, GError **error) {
    const cc_expression *const *body = self->body;
    const cc_ini_entry *in_body = cc_ini_find(self->ini, "body", nullptr);
    const cc_ini_entry *in_screen = cc_ini_find(self->ini, "screen", nullptr);
    const int32_t line = in_body ? in_body->line : 1;
    if (!body[CC_BODY_X] == !body[CC_BODY_LEFT] || !body[CC_BODY_Y] == !body[CC_BODY_TOP] ||
        !body[CC_BODY_WIDTH] || !body[CC_BODY_HEIGHT])
        return cc_fail_at(error, self->ini->file, line,
                          "[body] needs x or left, y or top, and width and height, in pixels");
    if (!body[CC_BODY_LABEL] != !self->labels)
        return cc_fail_at(error, self->ini->file, line,
                          "'label' is a zero-based index into 'labels'; set both keys or neither");
    return (!self->map.entry || check_map(&self->map, error)) &&
           (!in_screen || check_screen(self, in_screen, error));
}
