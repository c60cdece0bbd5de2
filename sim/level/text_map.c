// Parses text maps.
#include "sim/level/text_map.h"

#include <string.h>

enum { MAX_START_PX = 1 << 24 };

typedef struct line {
    char *text;
    int32_t line_number;
} line;

typedef struct parsed_layer {
    const char *name;
    bool collidable;
    int32_t line_number; // line number of the `layer` directive
    uint32_t first_row, rows;
} parsed_layer;

// The result of parsing the lines. Glyphs and rows are interpreted later, because the `tile` line may follow
// them.
typedef struct parsed_map {
    cc_lines lines;
    cc_level header; // columns, cell size, start and edges
    GArray *glyph_lines, *rows, *layers;
} parsed_map;

static bool paint_rows(const cc_level *level, const char *shape, uint8_t kinds, uint8_t *pixels) {
    g_auto(GStrv) rows = g_strsplit(shape, ":", -1);
    if (g_strv_length(rows) != (uint32_t)level->tile_h)
        return false;
    for (int32_t y = 0; y < level->tile_h; y++) {
        if (strlen(rows[y]) != (size_t)(level->tile_w + 3) / 4)
            return false;
        for (int32_t x = 0; x < level->tile_w; x++) {
            const int32_t digit = g_ascii_xdigit_value(rows[y][x / 4]);
            if (digit < 0)
                return false;
            if (digit & (8 >> x % 4))
                pixels[y * level->tile_w + x] |= kinds;
        }
    }
    return true;
}

static bool paint_shape(const cc_level *level, const char *shape, uint8_t kinds, uint8_t *pixels) {
    return (!shape[1] && cc_paint_glyph(pixels, level->tile_w, level->tile_h, (uint8_t)*shape, kinds)) ||
           paint_rows(level, shape, kinds, pixels);
}

uint8_t *cc_text_map_paint_tile(const cc_level *level, char **tokens, const char *file, int32_t line_number,
                                GError **error) {
    g_autofree uint8_t *pixels = g_malloc0((size_t)level->tile_w * (size_t)level->tile_h);
    for (char **token = tokens; *token; token++) {
        if (cc_token_equals(*token, "air"))
            continue;
        const int32_t bit = cc_token_find(cc_kind_names, *token);
        if (bit < 0) {
            cc_fail_at(error, file, line_number,
                       "unknown kind '%s'; use air, ground, wall, one-way, ladder, hazard or goal", *token);
            return nullptr;
        }
        const uint8_t kind = (uint8_t)(1 << bit);
        const char *shape = kind == CC_ONE_WAY ? "=" : "#";
        if (token[1] && cc_token_find(cc_kind_names, token[1]) < 0)
            shape = *++token;
        if (!paint_shape(level, shape, kind, pixels)) {
            cc_fail_at(error, file, line_number,
                       "a shape is a standard glyph, or %d rows of %d hex digits joined by ':'",
                       level->tile_h, (level->tile_w + 3) / 4);
            return nullptr;
        }
    }
    return g_steal_pointer(&pixels);
}

// glyph CHARACTER KIND [SHAPE] [KIND [SHAPE]]...
static bool define_glyph(cc_level *level, const char *text, const char *file, int32_t line_number,
                         GError **error) {
    g_auto(GStrv) tokens = cc_split_tokens(text, "");
    if (g_strv_length(tokens) < 3 || !cc_token_equals(tokens[0], "glyph") ||
        g_utf8_strlen(tokens[1], -1) != 1)
        return cc_fail_at(error, file, line_number, "expected: glyph CHARACTER KIND [SHAPE]");
    if (strchr(".@", *tokens[1]))
        return cc_fail_at(error, file, line_number, "'%s' cannot be redefined", tokens[1]);
    g_autofree uint8_t *pixels = cc_text_map_paint_tile(level, tokens + 2, file, line_number, error);
    return pixels && (cc_level_define_tile(level, g_utf8_get_char(tokens[1]), pixels) >= 0 ||
                      cc_fail_at(error, file, line_number, "a level has at most %d tiles of this size",
                                 cc_level_get_max_tiles(level)));
}

bool cc_text_map_add_legend(cc_level *level, const char *legend, GError **error) {
    g_auto(cc_lines) lines = cc_lines_open(legend ? legend : "", "the legend", 1);
    for (const char *text; (text = cc_lines_next(&lines));)
        if (!define_glyph(level, text, lines.file, lines.number, error))
            return false;
    return true;
}

static bool read_pair(char **tokens, int32_t min, int32_t max, int32_t *first, int32_t *second) {
    return g_strv_length(tokens) == 3 && cc_token_parse_int(tokens[1], min, max, first) &&
           cc_token_parse_int(tokens[2], min, max, second);
}

static bool read_start(parsed_map *map, char **tokens, GError **error) {
    if (map->header.has_start)
        return cc_lines_fail(&map->lines, error, "a second start; keep one");
    map->header.has_start = true;
    return read_pair(tokens, -MAX_START_PX, MAX_START_PX, &map->header.start_x, &map->header.start_y) ||
           cc_lines_fail(&map->lines, error, "expected: start X Y, the foot position in integer pixels");
}

static bool read_edge(parsed_map *map, char **tokens, GError **error) {
    const int32_t side = g_strv_length(tokens) == 3 ? cc_token_find(cc_side_names, tokens[1]) : -1;
    const int32_t edge = side < 0 ? -1 : cc_token_find(cc_edge_names, tokens[2]);
    if (edge < 0)
        return cc_lines_fail(&map->lines, error, "expected: edge left|right|top|bottom closed|open|wrap");
    map->header.edges[side] = (cc_edge)edge;
    if (edge == CC_EDGE_WRAP)
        map->header.edges[side ^ 1] = CC_EDGE_WRAP;
    return true;
}

static bool read_layer(parsed_map *map, char *text, char **tokens, GError **error) {
    const uint32_t count = g_strv_length(tokens);
    if (count < 2)
        return cc_lines_fail(&map->lines, error, "expected: layer NAME [collidable]");
    if (map->layers->len == CC_MAX_LAYERS)
        return cc_lines_fail(&map->lines, error, "a level has at most %d layers", CC_MAX_LAYERS);
    const bool collidable = count > 2 && cc_token_equals(tokens[count - 1], "collidable");
    if (collidable)
        *g_strrstr(text, tokens[count - 1]) = 0;
    const parsed_layer added = {g_strstrip(text + strlen("layer")), collidable, map->lines.number,
                                map->rows->len, 0};
    g_array_append_val(map->layers, added);
    return true;
}

// Checks the cell limits after each row, so that an oversized file is rejected without parsing the rest.
static bool add_row(parsed_map *map, const line *row, GError **error) {
    enum { LONGEST_GLYPH_BYTES = 4 };
    if (!map->layers->len) {
        const parsed_layer only = {"", true, row->line_number, 0, 0};
        g_array_append_val(map->layers, only);
    }
    if (!map->rows->len)
        map->header.cols = (int32_t)g_utf8_strlen(row->text, (CC_MAX_LEVEL_SIDE + 1) * LONGEST_GLYPH_BYTES);
    const uint32_t rows = ++g_array_index(map->layers, parsed_layer, map->layers->len - 1).rows;
    g_array_append_vals(map->rows, row, 1);
    if (cc_level_check_size(map->header.cols, rows, 1, 1, error) &&
        cc_check_file_cell_count((int64_t)map->header.cols * map->rows->len, error))
        return true;
    g_prefix_error(error, "%s:%d: ", map->lines.file, row->line_number);
    return false;
}

static bool read_line(parsed_map *map, char *text, GError **error) {
    const line current_line = {text, map->lines.number};
    if (!strpbrk(text, " \t") && g_ascii_strncasecmp(text, "start", strlen("start")) != 0)
        return add_row(map, &current_line, error);
    g_auto(GStrv) tokens = cc_split_tokens(text, ",=:");
    if (cc_token_equals(tokens[0], "start"))
        return read_start(map, tokens, error);
    if (cc_token_equals(tokens[0], "edge"))
        return read_edge(map, tokens, error);
    if (cc_token_equals(tokens[0], "layer"))
        return read_layer(map, text, tokens, error);
    if (cc_token_equals(tokens[0], "tile"))
        return read_pair(tokens, 1, CC_MAX_TILE_SIDE, &map->header.tile_w, &map->header.tile_h) ||
               cc_lines_fail(&map->lines, error, "expected: tile W H, each from 1 to %d", CC_MAX_TILE_SIDE);
    if (!cc_token_equals(tokens[0], "glyph"))
        return cc_lines_fail(&map->lines, error,
                             "expected start, tile, edge, glyph, layer or a row of glyphs without spaces "
                             "('.' is air); a title or comment starts with ;");
    g_array_append_val(map->glyph_lines, current_line);
    return true;
}

static bool fill_row(cc_level *level, const line *row, int32_t y, uint16_t *cells, GError **error) {
    int32_t x = 0;
    uint32_t last_glyph = '.';
    int32_t id = 0;
    for (const char *c = row->text; *c; c = g_utf8_next_char(c), x++) {
        uint32_t glyph = g_utf8_get_char(c);
        if (glyph == '@') {
            if (level->has_start)
                return cc_fail_at(error, level->name, row->line_number,
                                  "a second start; keep one '@' or start line");
            level->has_start = true;
            level->start_x = x * level->tile_w + level->tile_w / 2;
            level->start_y = (y + 1) * level->tile_h;
            glyph = '.';
        }
        if (glyph != last_glyph)
            id = cc_level_find_glyph(level, last_glyph = glyph);
        if (id < 0)
            return cc_fail_at(
                error, level->name, row->line_number,
                "unknown glyph '%.*s' in column %d; use one of %s or define it with a glyph line",
                (int)(g_utf8_next_char(c) - c), c, x + 1, CC_STANDARD_GLYPHS);
        if (x < level->cols)
            cells[x] = (uint16_t)id;
    }
    return x == level->cols ||
           cc_fail_at(error, level->name, row->line_number,
                      "the map is ragged: this row has %d cells and the first has %d", x, level->cols);
}

static bool fill_layers(cc_level *level, const parsed_map *map, GError **error) {
    bool any_collidable = false;
    for (uint32_t i = 0; i < map->layers->len; i++) {
        const parsed_layer *layer = &g_array_index(map->layers, parsed_layer, i);
        if (layer->rows != (uint32_t)level->rows)
            return cc_fail_at(error, level->name, layer->line_number,
                              "this layer has %u rows and the first has %d", layer->rows, level->rows);
        any_collidable |= layer->collidable;
        uint16_t *cells = cc_level_add_layer(level, layer->name, layer->collidable);
        for (int32_t y = 0; y < level->rows; y++)
            if (!fill_row(level, &g_array_index(map->rows, line, layer->first_row + (uint32_t)y), y,
                          cells + y * level->cols, error))
                return false;
    }
    return any_collidable ||
           cc_fail_at(error, level->name, g_array_index(map->layers, parsed_layer, 0).line_number,
                      "no layer is collidable; write 'collidable' after a layer's name");
}

static cc_level *build_level(const parsed_map *map, const char *legend, GError **error) {
    const char *file = map->lines.file;
    if (!map->rows->len) {
        cc_fail_at(error, file, MAX(map->lines.number, 1), "the map has no rows of glyphs");
        return nullptr;
    }
    const line *first = &g_array_index(map->rows, line, 0);
    const int64_t cols = map->header.cols;
    const int64_t rows = g_array_index(map->layers, parsed_layer, 0).rows;
    if (!cc_level_check_size(cols, rows, map->header.tile_w, map->header.tile_h, error)) {
        g_prefix_error(error, "%s:%d: ", file, first->line_number);
        return nullptr;
    }
    g_autoptr(cc_level) level =
        cc_level_new(file, (int32_t)cols, (int32_t)rows, map->header.tile_w, map->header.tile_h);
    level->has_start = map->header.has_start;
    level->start_x = map->header.start_x;
    level->start_y = map->header.start_y;
    memcpy(level->edges, map->header.edges, sizeof level->edges);
    if (!cc_text_map_add_legend(level, legend, error))
        return nullptr;
    for (uint32_t i = 0; i < map->glyph_lines->len; i++) {
        const line *definition = &g_array_index(map->glyph_lines, line, i);
        if (!define_glyph(level, definition->text, file, definition->line_number, error))
            return nullptr;
    }
    return fill_layers(level, map, error) && cc_level_merge_layers(level, error) ? g_steal_pointer(&level)
                                                                                 : nullptr;
}

cc_level *cc_text_map_parse(const char *text, const char *file, int32_t first_line, const char *legend,
                            GError **error) {
    g_autoptr(GArray) glyph_lines = g_array_new(false, false, sizeof(line));
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(line));
    g_autoptr(GArray) layers = g_array_new(false, false, sizeof(parsed_layer));
    parsed_map map = {
        cc_lines_open(text, file, first_line), {.tile_w = 8, .tile_h = 8}, glyph_lines, rows, layers};
    map.lines.normalize_spaces = true;
    bool ok = true;
    for (char *next; ok && (next = cc_lines_next(&map.lines));)
        ok = read_line(&map, next, error);
    cc_level *level = ok ? build_level(&map, legend, error) : nullptr;
    cc_lines_close(&map.lines);
    return level;
}
