// Writes text maps.
#include "sim/level/text_map.h"

#include <string.h>

static void append_shape(GString *out, const cc_level *level, const cc_tile *tile, uint8_t kind) {
    for (int32_t y = 0; y < level->tile_h; y++) {
        g_string_append_c(out, y ? ':' : ' ');
        for (int32_t left = 0; left < level->tile_w; left += 4) {
            int32_t digit = 0;
            for (int32_t x = left; x < MIN(left + 4, level->tile_w); x++)
                digit |= tile->pixels[y * level->tile_w + x] & kind ? 8 >> x % 4 : 0;
            g_string_append_c(out, "0123456789abcdef"[digit]);
        }
    }
}

static void append_glyph_line(GString *out, const cc_level *level, const cc_tile *tile) {
    g_string_append(out, "glyph ");
    g_string_append_unichar(out, tile->glyph);
    for (int32_t bit = 0; cc_kind_names[bit]; bit++) {
        const uint8_t kind = (uint8_t)(1 << bit);
        if (!(tile->kinds & kind))
            continue;
        g_string_append_printf(out, " %s", cc_kind_names[bit]);
        if (!(tile->full & kind) || kind == CC_ONE_WAY)
            append_shape(out, level, tile, kind);
    }
    g_string_append(out, tile->kinds ? "\n" : " air\n");
}

// Appends a `glyph` line for each tile in use that differs from the standard tiles.
static void append_glyph_lines(GString *out, const cc_level *level) {
    g_autofree bool *used = g_new0(bool, (size_t)level->tile_count);
    for (int32_t layer = 0; layer < level->layer_count; layer++)
        for (int32_t i = 0; i < level->cols * level->rows; i++)
            used[level->layers[layer].cells[i]] = true;
    g_autoptr(cc_level) standard = cc_level_new("", 1, 1, level->tile_w, level->tile_h);
    const size_t area = (size_t)level->tile_w * (size_t)level->tile_h;
    for (int32_t id = 0; id < level->tile_count; id++)
        if (used[id] && (id >= standard->tile_count ||
                         memcmp(level->tiles[id].pixels, standard->tiles[id].pixels, area) != 0))
            append_glyph_line(out, level, &level->tiles[id]);
}

static void append_layer(GString *out, const cc_level *level, const cc_layer *layer) {
    if (level->layer_count > 1 || *layer->name) {
        g_auto(GStrv) tokens = cc_split_tokens(layer->name, ";,=:");
        g_autofree char *name = g_strjoinv("_", tokens);
        g_string_append_printf(out, "layer %s%s\n", *name ? name : "_",
                               layer->collidable ? " collidable" : "");
    }
    for (int32_t row = 0; row < level->rows; row++) {
        for (int32_t col = 0; col < level->cols; col++)
            g_string_append_unichar(out, level->tiles[layer->cells[row * level->cols + col]].glyph);
        g_string_append_c(out, '\n');
    }
}

char *cc_text_map_format(const cc_level *level) {
    GString *out = g_string_new(nullptr);
    if (level->tile_w != 8 || level->tile_h != 8)
        g_string_append_printf(out, "tile %d %d\n", level->tile_w, level->tile_h);
    if (level->has_start)
        g_string_append_printf(out, "start %d %d\n", level->start_x, level->start_y);
    for (int32_t side = 0; side < CC_SIDES; side++)
        if (level->edges[side] != CC_EDGE_UNSTATED)
            g_string_append_printf(out, "edge %s %s\n", cc_side_names[side],
                                   cc_edge_names[level->edges[side]]);
    append_glyph_lines(out, level);
    for (int32_t layer = 0; layer < level->layer_count; layer++)
        append_layer(out, level, &level->layers[layer]);
    return g_string_free(out, false);
}
