// Parses legends, and looks up values, objects and layers in them.
#include "sim/import/legend.h"

#include <fnmatch.h>
#include <string.h>

typedef enum line_selector : uint8_t {
    BY_RANGE,
    BY_BITS,
    BY_COLOR,
    BY_NAME,
    BY_LAYER,
    BY_AMBIGUOUS_LAYER
} line_selector;

typedef struct legend_line {
    line_selector selector;
    const char *name;  // of the class or layer; for BY_RANGE, of the tileset or nullptr
    int64_t low, high; // BY_BITS and BY_COLOR use only `low`
    cc_tile_mapping mapping;
    cc_ambiguity_policy policy; // for BY_AMBIGUOUS_LAYER
} legend_line;

// Returns the kinds that `token` names, or -1.
static int32_t parse_kind(const char *token) {
    for (int32_t bit = 0; cc_kind_names[bit]; bit++)
        if (cc_names_match(token, cc_kind_names[bit]))
            return 1 << bit;
    return cc_token_equals(token, "solid") ? CC_BLOCKS : cc_token_equals(token, "air") ? 0 : -1;
}

static bool read_mapping(const cc_ini_entry *entry, cc_tile_mapping *mapping, GError **error) {
    *mapping = (cc_tile_mapping){.is_start = cc_token_equals(entry->value, "start"), .is_from_legend = true};
    g_auto(GStrv) tokens = cc_split_tokens(entry->value, "");
    const int32_t kinds = mapping->is_start ? 0 : tokens[0] ? parse_kind(tokens[0]) : -1;
    const bool is_glyph = g_utf8_strlen(entry->value, -1) == 1;
    if (kinds < 0 && !is_glyph)
        return cc_ini_fail(
            entry, error,
            "'%s' is not a kind; use solid, air, ground, wall, one-way, ladder, hazard, goal, start or a "
            "glyph. The legend's settings are layers, include, ignore, other, start, tile, width, "
            "header, grid, tiled-project, glyph, skip and edge-SIDE",
            entry->value);
    if (is_glyph || tokens[1])
        mapping->shape_entry = entry;
    else
        mapping->kinds = (uint8_t)kinds;
    return true;
}

// Reads a decimal number, or a hexadecimal one after $ or 0x, and advances `*text` past it.
static bool consume_number(const char **text, int64_t *number) {
    const char *digits = *text + strspn(*text, " \t");
    const size_t prefix_length = *digits == '$' ? 1 : g_str_has_prefix(digits, "0x") ? 2 : 0;
    char *end = nullptr;
    *number = g_ascii_strtoll(digits + prefix_length, &end, prefix_length ? 16 : 10);
    *text = end + strspn(end, " \t");
    return end > digits + prefix_length && *number >= INT32_MIN && *number <= UINT32_MAX;
}

// Adds a line for each range in a list such as "1, 4-9 12". Returns false, adding none, if `text` is not such
// a list.
static bool add_ranges(cc_legend *legend, legend_line line, const char *text) {
    const uint32_t previous_count = legend->lines->len;
    bool ok = true;
    do {
        int64_t first = 0;
        ok = consume_number(&text, &first);
        int64_t last = first;
        const size_t dash_length = *text == '-' ? 1 : g_str_has_prefix(text, "..") ? 2 : 0;
        text += dash_length;
        ok = ok && (!dash_length || consume_number(&text, &last));
        line.selector = BY_RANGE;
        line.low = MIN(first, last);
        line.high = MAX(first, last);
        g_array_append_val(legend->lines, line);
        text += *text == ',';
    } while (ok && *text);
    if (!ok)
        g_array_set_size(legend->lines, previous_count);
    return ok;
}

// Adds a line for each comma-separated item of `text`. With BY_NAME, an item may be a list of ranges instead.
static void add_names(cc_legend *legend, const cc_ini_entry *entry, legend_line line, const char *text) {
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    for (char **item = items; *item; item++) {
        line.name = g_string_chunk_insert(legend->names, g_strstrip(*item));
        if (!*line.name)
            continue;
        if (line.selector == BY_NAME && add_ranges(legend, (legend_line){.mapping = line.mapping}, *item)) {
            legend->last_entries[CC_KEY_VALUE] = entry;
        } else {
            g_array_append_val(legend->lines, line);
            legend->last_entries[line.selector == BY_NAME ? CC_KEY_NAME : CC_KEY_LAYER_NAME] = entry;
        }
    }
}

static bool add_colors(cc_legend *legend, const cc_ini_entry *entry, legend_line line, const char *text,
                       GError **error) {
    g_auto(GStrv) tokens = cc_split_tokens(text, ",#$");
    legend->last_entries[CC_KEY_COLOR] = entry;
    line.selector = BY_COLOR;
    for (char **token = tokens; *token || token == tokens; token++) {
        const char *digits = *token && g_str_has_prefix(*token, "0x") ? *token + 2 : *token;
        uint64_t color = 0;
        const bool is_transparent = cc_token_equals(digits, "transparent");
        if (!is_transparent && (!digits || strlen(digits) != 6 ||
                                !g_ascii_string_to_unsigned(digits, 16, 0, 0xFFFFFF, &color, nullptr)))
            return cc_ini_fail(entry, error,
                               "expected: color RRGGBB = KIND, with six hex digits or 'transparent'");
        line.low = is_transparent ? -1 : (int64_t)color;
        g_array_append_val(legend->lines, line);
    }
    return true;
}

// Reads a line whose value is a kind or a shape.
static bool read_mapping_line(cc_legend *legend, const cc_ini_entry *entry, GError **error) {
    legend_line line = {.selector = BY_NAME};
    const char *key = entry->key;
    const char *hash = strrchr(key, '#');
    const char *argument = strchrnul(key, ' ');
    if (!read_mapping(entry, &line.mapping, error))
        return false;
    if (g_str_has_prefix(key, "color ") || g_str_has_prefix(key, "colour "))
        return add_colors(legend, entry, line, argument, error);
    if (g_str_equal(key, "other")) {
        legend->has_other = true;
        legend->other = line.mapping;
        legend->last_entries[CC_KEY_VALUE] = entry;
    } else if (g_str_has_prefix(key, "layer ")) {
        line.selector = BY_LAYER;
        add_names(legend, entry, line, argument);
    } else if (hash) {
        line.name = g_string_chunk_insert_len(legend->names, key, hash - key);
        legend->last_entries[CC_KEY_TILESET_VALUE] = entry;
        return add_ranges(legend, line, hash + 1) ||
               cc_ini_fail(entry, error, "expected: TILESET#IDS = KIND, with ids such as 0, 4-9");
    } else if (g_str_has_prefix(key, "bits ")) {
        line.selector = BY_BITS;
        if (!consume_number(&argument, &line.low) || *argument || line.low < 1)
            return cc_ini_fail(entry, error, "expected: bits MASK = KIND, with a mask such as 4 or $0C");
        g_array_append_val(legend->lines, line);
        legend->last_entries[CC_KEY_VALUE] = entry;
    } else {
        add_names(legend, entry, line, entry->original_key);
    }
    return true;
}

static bool read_tile_size(cc_legend *legend, const cc_ini_entry *entry, GError **error) {
    g_auto(GStrv) tokens = cc_split_tokens(entry->value, ",xX");
    const uint32_t count = g_strv_length(tokens);
    return (count >= 1 && count <= 2 && cc_token_parse_int(tokens[0], 1, CC_MAX_TILE_SIDE, &legend->tile_w) &&
            cc_token_parse_int(tokens[count - 1], 1, CC_MAX_TILE_SIDE, &legend->tile_h)) ||
           cc_ini_fail(entry, error, "expected: tile = W H, each from 1 to %d", CC_MAX_TILE_SIDE);
}

static bool read_start(cc_legend *legend, const cc_ini_entry *entry, GError **error) {
    g_auto(GStrv) tokens = cc_split_tokens(entry->value, ",");
    legend->has_start =
        g_strv_length(tokens) == 2 &&
        cc_token_parse_int(tokens[0], -CC_MAX_COORDINATE, CC_MAX_COORDINATE, &legend->start_x) &&
        cc_token_parse_int(tokens[1], -CC_MAX_COORDINATE, CC_MAX_COORDINATE, &legend->start_y);
    legend->last_entries[CC_KEY_START_NAME] = legend->has_start ? nullptr : entry;
    return legend->has_start || entry->value[strspn(entry->value, "0123456789-,. ")] ||
           cc_ini_fail(entry, error, "start must be X,Y in integer pixels, or an object's name");
}

static bool read_edge(cc_legend *legend, const cc_ini_entry *entry, int32_t side, GError **error) {
    const int32_t edge = cc_token_find(cc_edge_names, entry->value);
    if (edge < 0)
        return cc_ini_fail(entry, error, "%s must be closed, open or wrap", entry->key);
    legend->edges[side] = (cc_edge)edge;
    if (edge == CC_EDGE_WRAP)
        legend->edges[side ^ 1] = CC_EDGE_WRAP;
    return true;
}

static bool read_entry(cc_legend *legend, const cc_ini_entry *entry, GError **error) {
    static const char *const settings[] = {
        [CC_KEY_TILE] = "tile",       [CC_KEY_WIDTH] = "width",   [CC_KEY_HEADER] = "header",
        [CC_KEY_GRID] = "grid",       [CC_KEY_LAYERS] = "layers", [CC_KEY_TILED_PROJECT] = "tiled-project",
        [CC_KEY_LAYERS + 1] = nullptr};
    const char *key = entry->key;
    const int32_t setting = g_str_equal(key, "layer") ? CC_KEY_LAYERS : cc_token_find(settings, key);
    const int32_t side =
        g_str_has_prefix(key, "edge-") ? cc_token_find(cc_side_names, key + strlen("edge-")) : -1;
    if (setting >= 0)
        legend->last_entries[setting] = entry;
    if (setting == CC_KEY_TILE)
        return read_tile_size(legend, entry, error);
    if (setting == CC_KEY_WIDTH)
        return cc_ini_parse_int(entry, 1, CC_MAX_LEVEL_SIDE, &legend->width, error);
    if (setting == CC_KEY_HEADER)
        return cc_ini_parse_int(entry, 0, CC_MAX_FILE_BYTES, &legend->header_size, error);
    if (g_str_equal(key, "skip"))
        return cc_ini_parse_bool(entry, &legend->skip, error);
    if (g_str_equal(key, "start"))
        return read_start(legend, entry, error);
    if (side >= 0)
        return read_edge(legend, entry, side, error);
    if (g_str_equal(key, "include"))
        add_names(legend, entry, (legend_line){BY_AMBIGUOUS_LAYER, .policy = CC_AMBIGUITY_INCLUDE},
                  entry->value);
    else if (g_str_equal(key, "ignore"))
        add_names(legend, entry, (legend_line){BY_AMBIGUOUS_LAYER, .policy = CC_AMBIGUITY_IGNORE},
                  entry->value);
    else if (g_str_equal(key, "glyph"))
        g_string_append_printf(legend->glyph_lines, "glyph %s\n", entry->value);
    else if (setting < 0)
        return read_mapping_line(legend, entry, error);
    return true;
}

// Returns true if `pattern` matches the end of `path`, of one of its directories, or of "path#level_name".
static bool matches_pattern(const char *pattern, const char *path, const char *level_name) {
    g_autofree char *file = g_canonicalize_filename(path, nullptr);
    g_autofree char *level = g_strconcat(file, "#", level_name, nullptr);
    pattern += g_str_has_prefix(pattern, "./") ? 2 : 0;
    g_autofree char *suffix_pattern = g_strconcat(*pattern == '/' ? "" : "*/", pattern, nullptr);
    g_autofree char *directory_pattern = g_build_filename(suffix_pattern, "*", nullptr);
    return !*pattern || fnmatch(suffix_pattern, file, FNM_CASEFOLD) == 0 ||
           fnmatch(directory_pattern, file, FNM_CASEFOLD) == 0 ||
           (level_name && fnmatch(suffix_pattern, level, FNM_CASEFOLD) == 0);
}

static bool read_sections(cc_legend *legend, const cc_ini *ini, const char *section, const char *path,
                          const char *level_name, GError **error) {
    for (uint32_t i = 0; ini && i < ini->count; i++) {
        const cc_ini_entry *entry = &ini->entries[i];
        if (g_str_equal(entry->section, section) &&
            (!*entry->title || matches_pattern(entry->title, path, level_name)) &&
            !read_entry(legend, entry, error))
            return false;
    }
    return true;
}

bool cc_legend_init(cc_legend *legend, const cc_ini *project, const cc_ini *command_line, const char *path,
                    const char *level_name, GError **error) {
    *legend = (cc_legend){.lines = g_array_new(false, false, sizeof(legend_line)),
                          .names = g_string_chunk_new(256),
                          .glyph_lines = g_string_new(nullptr)};
    return read_sections(legend, project, "legend", path, level_name, error) &&
           read_sections(legend, command_line, "", path, level_name, error);
}

void cc_legend_clear(cc_legend *legend) {
    if (!legend->lines)
        return;
    g_array_unref(legend->lines);
    g_string_chunk_free(legend->names);
    g_string_free(legend->glyph_lines, true);
}

#define KEY(name) (1u << CC_KEY_##name)

bool cc_legend_check_format(const cc_legend *legend, cc_level_format format, const char *path,
                            GError **error) {
    constexpr uint32_t GRID_KEYS = KEY(TILE) | KEY(VALUE);
    constexpr uint32_t EDITOR_KEYS = KEY(LAYERS) | KEY(LAYER_NAME) | KEY(START_NAME) | KEY(VALUE) | KEY(NAME);
    static const uint32_t supported_keys[CC_FORMAT_COUNT] = {
        [CC_FORMAT_TILED] = EDITOR_KEYS | KEY(TILE) | KEY(TILESET_VALUE) | KEY(TILED_PROJECT),
        [CC_FORMAT_LDTK] = EDITOR_KEYS | KEY(TILESET_VALUE),
        [CC_FORMAT_OGMO] = EDITOR_KEYS,
        [CC_FORMAT_CHARPAD] = GRID_KEYS,
        [CC_FORMAT_CSV] = GRID_KEYS | KEY(WIDTH),
        [CC_FORMAT_RAW] = GRID_KEYS | KEY(WIDTH) | KEY(HEADER),
        [CC_FORMAT_PNG] = GRID_KEYS | KEY(COLOR),
        [CC_FORMAT_JSON_GRID] = GRID_KEYS | KEY(WIDTH) | KEY(GRID) | KEY(NAME)};
    for (cc_legend_key key = 0; key < CC_KEY_COUNT; key++) {
        const cc_ini_entry *entry = legend->last_entries[key];
        if (!entry || supported_keys[format] >> key & 1)
            continue;
        const bool is_shared = *entry->section && !*entry->title;
        if (!is_shared || (key <= CC_KEY_LAYERS && format != CC_FORMAT_TEXT_MAP))
            return cc_ini_fail(
                entry, error,
                "the legend key '%s' does not apply to %s (%s); remove it, or limit it to other files with "
                "a section such as [legend levels/*.EXT]",
                entry->original_key, path, cc_level_format_names[format]);
    }
    return true;
}

bool cc_layer_has_name(const cc_source_layer *layer, const char *name) {
    g_autofree char *path = g_strconcat(layer->group, "/", layer->name, nullptr);
    return g_str_equal(name, "*") || cc_names_match(layer->name, name) || cc_names_match(path, name) ||
           cc_names_match(layer->group, name);
}

static const legend_line *get_line(const cc_legend *legend, uint32_t index) {
    return &g_array_index(legend->lines, legend_line, index);
}

static const legend_line *find_layer_line(const cc_legend *legend, const cc_source_layer *layer,
                                          line_selector selector) {
    for (uint32_t i = legend->lines->len; i-- > 0;)
        if (get_line(legend, i)->selector == selector && cc_layer_has_name(layer, get_line(legend, i)->name))
            return get_line(legend, i);
    return nullptr;
}

const cc_tile_mapping *cc_legend_find_layer(const cc_legend *legend, const cc_source_layer *layer) {
    const legend_line *line = find_layer_line(legend, layer, BY_LAYER);
    return line ? &line->mapping : nullptr;
}

cc_ambiguity_policy cc_legend_get_ambiguity_policy(const cc_legend *legend, const cc_source_layer *layer) {
    const legend_line *line = find_layer_line(legend, layer, BY_AMBIGUOUS_LAYER);
    return line ? line->policy : CC_AMBIGUITY_REFUSE;
}

static bool has_tag(const cc_source_tile *tile, const char *name) {
    for (uint32_t i = 0; tile && i < tile->tag_count; i++)
        if (cc_names_match(tile->tags[i], name))
            return true;
    return false;
}

const cc_tile_mapping *cc_legend_find_object(const cc_legend *legend, const cc_source_object *object) {
    for (uint32_t i = legend->lines->len; i-- > 0;) {
        const legend_line *line = get_line(legend, i);
        if (line->selector == BY_NAME &&
            (cc_names_match(object->type, line->name) || cc_names_match(object->name, line->name) ||
             has_tag(object->tile, line->name)))
            return &line->mapping;
    }
    return nullptr;
}

static bool matches_id(const legend_line *line, cc_level_format format, const cc_tileset *tileset,
                       int64_t id) {
    if (line->selector == BY_BITS)
        return id > 0 && (id & line->low) != 0;
    if (line->selector == BY_COLOR)
        return format == CC_FORMAT_PNG && id == line->low;
    if (line->selector != BY_RANGE || (line->name && !(tileset && cc_names_match(tileset->name, line->name))))
        return false;
    id -= line->name ? tileset->first_id : 0;
    return id >= line->low && id <= line->high;
}

// A name of one character is case-sensitive, because grids use "W" and "w" as different values.
static bool matches_value_name(const char *value_name, const char *name) {
    return strlen(value_name) == 1 && strlen(name) == 1 ? *value_name == *name
                                                        : cc_names_match(value_name, name);
}

const cc_tile_mapping *cc_legend_find_value(const cc_legend *legend, const cc_source_file *file,
                                            const cc_source_layer *layer, uint32_t value, bool match_ids) {
    const cc_tileset *tileset = cc_source_find_tileset(file, layer, value);
    const cc_source_tile *tile = cc_tileset_find_tile(tileset, value);
    for (uint32_t i = legend->lines->len; i-- > 0;) {
        const legend_line *line = get_line(legend, i);
        if (line->selector == BY_NAME
                ? tile && (matches_value_name(tile->name, line->name) || has_tag(tile, line->name))
                : match_ids && matches_id(line, file->format, tileset, cc_source_get_id(layer, value)))
            return &line->mapping;
    }
    return nullptr;
}
