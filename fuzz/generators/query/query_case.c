// Decodes a query case into a level and queries.
#include "fuzz/generators/query/query_case.h"

#include "oracles/filter_oracle.h"
#include "sim/level/text_map.h"

#include <math.h>
#include <string.h>

enum { FAR_PX = 33000, FAR_TILE_PX = 128, MAX_FRACTION_BITS = 20 };
enum { AT_ORIGIN, FAR_RIGHT, FAR_DOWN, PLACEMENT_COUNT };
enum { ABSENT, COLLIDABLE, DECORATIVE, ROLE_COUNT };

static const int32_t tile_sizes[][2] = {{8, 8}, {16, 16}, {12, 12}, {10, 24}};

void cc_query_case_generate(cc_query_case *query_case, cc_random *random) {
    uint8_t *bytes = (uint8_t *)query_case;
    for (size_t i = 0; i < sizeof *query_case;
         i++) // half of the bytes are 0: an empty cell or an aligned edge
        bytes[i] = (uint8_t)(cc_random_draw_below(random, 2) ? cc_random_next(random) : 0);
    for (cc_encoded_query *encoded = query_case->queries;
         encoded < query_case->queries + CC_QUERY_CASE_QUERIES; encoded++)
        encoded->kind = (uint8_t)cc_random_draw_between(random, 1, UINT8_MAX);
    for (uint32_t i = 0; i < CC_QUERY_CASE_LAYERS; i++)
        query_case->layers[i].role = (uint8_t)cc_random_draw_below(random, ROLE_COUNT);
}

// The size of the level on one axis, clamped to the contract's limits.
typedef struct axis {
    int32_t cells, tile_px;
} axis;

static axis make_axis(bool far, int32_t default_px, int32_t required_px, int32_t min_cells,
                      int32_t max_cells) {
    const int32_t tile_px = required_px ? required_px : far ? FAR_TILE_PX : default_px;
    const int32_t cells = MAX(CC_QUERY_CASE_SIDE + (far ? FAR_PX / tile_px : 0), min_cells);
    return (axis){MIN(cells, max_cells ? max_cells : CC_MAX_LEVEL_SIDE), tile_px};
}

static void add_shape(cc_level *level, const uint8_t *bytes) {
    const int32_t left = bytes[0] % level->tile_w;
    const int32_t top = bytes[1] % level->tile_h;
    const int32_t width = 1 + bytes[2] % (level->tile_w - left);
    const int32_t height = 1 + bytes[3] % (level->tile_h - top);
    g_autofree uint8_t *pixels = g_malloc0_n((gsize)level->tile_w, (gsize)level->tile_h);
    for (int32_t y = top; y < top + height; y++)
        memset(pixels + y * level->tile_w + left, CC_WALL, (size_t)width);
    cc_level_intern_tile(level, pixels);
}

// Writes the ids of the tiles that `glyphs` allows to `tile_ids`, the empty tile first. Returns the count.
static uint32_t list_tile_ids(const cc_level *level, const char *glyphs, uint16_t *tile_ids) {
    uint32_t count = 0;
    for (int32_t id = 0; id < level->tile_count && count <= UINT8_MAX; id++)
        if (!id || !glyphs || g_utf8_strchr(glyphs, -1, level->tiles[id].glyph))
            tile_ids[count++] = (uint16_t)id;
    return count;
}

static void draw_border(cc_level *level, const uint16_t *tile_ids, uint32_t count) {
    uint32_t index = count - 1;
    while (index && !(level->tiles[tile_ids[index]].full & CC_SOLID))
        index--;
    uint16_t *cells = cc_level_add_layer(level, "frame", true);
    for (int32_t row = 0; row < level->rows; row++)
        for (int32_t col = 0; col < level->cols; col++)
            if (!row || !col || row == level->rows - 1 || col == level->cols - 1)
                cells[row * level->cols + col] = tile_ids[index];
}

// If a rule restricts its glyphs, the level has one collidable layer, because merging two would create other
// tiles.
static void draw_layers(const cc_query_case *query_case, const cc_limits *limits, cc_level *level) {
    static const char *const names[CC_QUERY_CASE_LAYERS] = {"collision", "background", "walls"};
    uint16_t tile_ids[UINT8_MAX + 1];
    const uint32_t count = list_tile_ids(level, limits->glyphs, tile_ids);
    const int32_t inset = limits->framed ? 1 : 0;
    uint32_t collidable = 0;
    for (uint32_t i = 0; i < CC_QUERY_CASE_LAYERS; i++) {
        const uint32_t role = query_case->layers[i].role % ROLE_COUNT;
        if (role == ABSENT)
            continue;
        const bool is_geometry = role == COLLIDABLE && !(limits->glyphs && collidable);
        uint16_t *cells = cc_level_add_layer(level, names[i], is_geometry);
        collidable += is_geometry;
        for (int32_t row = MAX(level->rows - CC_QUERY_CASE_SIDE, inset); row < level->rows - inset; row++)
            for (int32_t col = MAX(level->cols - CC_QUERY_CASE_SIDE, inset); col < level->cols - inset; col++)
                cells[row * level->cols + col] =
                    tile_ids[query_case->layers[i].cells[level->rows - 1 - row][level->cols - 1 - col] %
                             count];
    }
    if (limits->framed)
        draw_border(level, tile_ids, count);
    else if (!collidable)
        cc_level_add_layer(level, "empty", true);
}

cc_level *cc_query_case_decode_level(const cc_query_case *query_case, const cc_rule *rule) {
    const cc_limits *limits = &rule->contract.levels;
    const int32_t *default_size = tile_sizes[query_case->tile_size % G_N_ELEMENTS(tile_sizes)];
    const axis x = make_axis(query_case->placement % PLACEMENT_COUNT == FAR_RIGHT, default_size[0],
                             limits->tile_w, limits->min_cols, limits->max_cols);
    const axis y = make_axis(query_case->placement % PLACEMENT_COUNT == FAR_DOWN, default_size[1],
                             limits->tile_h, limits->min_rows, limits->max_rows);
    if (!cc_level_check_size(x.cells, y.cells, x.tile_px, y.tile_px, nullptr))
        return nullptr;
    g_autoptr(cc_level) level = cc_level_new("a fuzzed level", x.cells, y.cells, x.tile_px, y.tile_px);
    if (!cc_text_map_add_legend(level, rule->mover->legend, nullptr))
        return nullptr;
    level->has_start = true;
    level->start_x = cc_level_get_width_px(level) / 2;
    level->start_y = (level->rows / 2 + 1) * level->tile_h;
    for (uint32_t i = 0; i < CC_QUERY_CASE_SHAPES && !limits->glyphs; i++)
        add_shape(level, query_case->shapes[i]);
    for (int32_t side = 0; side < CC_SIDES; side++)
        if (query_case->open_sides >> side & 1 && rule->mover->queries.open_edges)
            level->edges[side] = CC_EDGE_OPEN;
    draw_layers(query_case, limits, level);
    return cc_level_merge_layers(level, nullptr) && cc_rule_check_level(rule, level, nullptr)
               ? g_steal_pointer(&level)
               : nullptr;
}

// If a float cannot represent the fraction, the edge moves by one unit in the last place.
static float decode_edge(int32_t cell, cc_encoded_edge edge, int32_t tile_px, int32_t fraction_bits) {
    const float integer = (float)(cell * tile_px + edge.px % tile_px);
    if (!edge.fraction || fraction_bits < 1)
        return integer;
    const int32_t bits = 1 + edge.fraction / 2 % MIN(fraction_bits, MAX_FRACTION_BITS);
    const float fraction = ldexpf(edge.fraction % 2 ? 1 : -1, -bits);
    return integer + fraction != integer ? integer + fraction : nextafterf(integer, fraction * INFINITY);
}

// Returns the cell coordinate that `choice` encodes. Most values of `choice` select a generated cell; the
// rest select a cell adjacent to the generated cells, near the origin, or far outside the level.
static int32_t decode_cell(uint8_t choice, int32_t cells, int32_t tile_px) {
    const int32_t others[] = {
        -1, -2, 0, cells, cells - CC_QUERY_CASE_SIDE - 1, -FAR_PX / tile_px, cells + FAR_PX / tile_px};
    const uint32_t index = choice % (4 * CC_QUERY_CASE_SIDE + G_N_ELEMENTS(others));
    return index < 4 * CC_QUERY_CASE_SIDE ? cells - 1 - (int32_t)(index % CC_QUERY_CASE_SIDE)
                                          : others[index - 4 * CC_QUERY_CASE_SIDE];
}

static void decode_span(cc_encoded_edge near, cc_encoded_edge far, axis along, int32_t fraction_bits,
                        float *from, float *to) {
    const int32_t cell = decode_cell(near.cell, along.cells, along.tile_px);
    *from = decode_edge(cell, near, along.tile_px, fraction_bits);
    *to = decode_edge(cell + (far.cell + 1) % 3, far, along.tile_px, fraction_bits);
    if (*to <= *from || *to >= *from + CC_MAX_QUERY_PX - 1)
        *to = floorf(*from) + 1;
}

static cc_proxy decode_proxy(const cc_encoded_query *encoded, uint32_t index, const cc_filter *filter) {
    cc_proxy proxy = {index, {0, 0, 1, 1}, encoded->masks[index].group % MAX(filter->groups, 1), 0, 0};
    memcpy(&proxy.flags, encoded->masks[index].flags, sizeof proxy.flags);
    memcpy(&proxy.lone, encoded->masks[index].lone, sizeof proxy.lone);
    proxy.flags &= cc_make_low_mask(filter->flag_bits);
    proxy.lone &= cc_make_low_mask(filter->lone_bits);
    return proxy;
}

static cc_query decode_query(const cc_encoded_query *encoded, cc_query_kind kind, const cc_mover *mover,
                             const cc_level *level) {
    cc_query query = {kind, .box = {0, 0, 1, 1}};
    if (kind == CC_QUERY_COLLIDE) {
        query.pair[0] = decode_proxy(encoded, 0, &mover->filter);
        query.pair[1] =
            decode_proxy(encoded, encoded->masks[1].id % 8 != 7, &mover->filter); // 1 pair in 8 has equal ids
        return query;
    }
    const cc_encoded_edge *edges = encoded->edges;
    const int32_t bits = mover->queries.fraction_bits;
    decode_span(edges[0], edges[2], (axis){level->cols, level->tile_w}, bits, &query.box.left,
                &query.box.right);
    decode_span(edges[1], edges[3], (axis){level->rows, level->tile_h}, bits, &query.box.top,
                &query.box.bottom);
    return query;
}

uint32_t cc_query_case_decode_queries(const cc_query_case *query_case, const cc_rule *rule,
                                      const cc_level *level, cc_query *queries) {
    cc_query_kind kinds[CC_QUERY_KIND_COUNT];
    uint32_t kind_count = 0;
    for (cc_query_kind kind = 0; kind < CC_QUERY_KIND_COUNT; kind++)
        if (cc_query_is_implemented(rule->mover, kind))
            kinds[kind_count++] = kind;
    uint32_t count = 0;
    for (const cc_encoded_query *encoded = query_case->queries;
         encoded < query_case->queries + CC_QUERY_CASE_QUERIES; encoded++)
        if (encoded->kind && kind_count)
            queries[count++] = decode_query(encoded, kinds[encoded->kind % kind_count], rule->mover, level);
    return count;
}
