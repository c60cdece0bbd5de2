// Prints a seeded Tiled map with four tile layers. Usage: make-map csv|zlib|json SIDE
#include "sim/support/random.h"
#include "sim/support/text.h"

#include <stdio.h>
#include <zlib.h>

enum { TILES = 400, SHAPED_TILES = 8 };

static const char *const layer_names[] = {"background", "decoration", "collision", "foreground"};

// Returns `count` cells in short runs of one tile or of air.
static uint32_t *make_cells(cc_random *random, int32_t count, const char *layer_name) {
    const int32_t first_tile =
        g_str_equal(layer_name, "collision") ? 1 : SHAPED_TILES + 1; // only this layer has shaped tiles
    uint32_t *cells = g_new(uint32_t, (size_t)count);
    for (int32_t i = 0; i < count; i++) {
        const bool repeats = i && cc_random_draw_below(random, 3);
        cells[i] = repeats ? cells[i - 1]
                   : cc_random_draw_below(random, 2)
                       ? (uint32_t)cc_random_draw_between(random, first_tile, TILES)
                       : 0;
    }
    return cells;
}

static void print_numbers(const uint32_t *cells, int32_t side) {
    for (int32_t i = 0; i < side * side; i++)
        printf("%s%s%u", i ? "," : "", i % side ? "" : "\n", cells[i]);
}

static void print_compressed(const uint32_t *cells, int32_t side) {
    const uLong size = sizeof *cells * (uLong)side * (uLong)side;
    uLongf compressed_size = compressBound(size);
    g_autofree Bytef *compressed = g_malloc(compressed_size);
    compress(compressed, &compressed_size, (const Bytef *)cells, size);
    g_autofree char *text = g_base64_encode(compressed, compressed_size);
    fputs(text, stdout);
}

static void print_xml(cc_random *random, int32_t side, bool compressed) {
    printf("<?xml version=\"1.0\"?>\n<map orientation=\"orthogonal\" width=\"%d\" height=\"%d\" "
           "tilewidth=\"16\" "
           "tileheight=\"16\">\n<tileset firstgid=\"1\" name=\"t\" tilewidth=\"16\" tileheight=\"16\">\n",
           side, side);
    for (int32_t id = 0; id < SHAPED_TILES; id++)
        printf("<tile id=\"%d\"><objectgroup><object><polygon points=\"0,16 16,%d 16,16\"/></object>"
               "</objectgroup></tile>\n",
               id, id);
    for (int32_t id = SHAPED_TILES; id < TILES; id++)
        printf("<tile id=\"%d\"/>\n", id);
    puts("</tileset>");
    for (size_t i = 0; i < G_N_ELEMENTS(layer_names); i++) {
        g_autofree uint32_t *cells = make_cells(random, side * side, layer_names[i]);
        printf("<layer name=\"%s\" width=\"%d\" height=\"%d\"><data encoding=\"%s\">", layer_names[i], side,
               side, compressed ? "base64\" compression=\"zlib" : "csv");
        (compressed ? print_compressed : print_numbers)(cells, side);
        puts("</data></layer>");
    }
    puts("</map>");
}

static void print_json(cc_random *random, int32_t side) {
    printf(
        "{\"type\":\"map\", \"orientation\":\"orthogonal\", \"width\":%d, \"height\":%d, \"tilewidth\":16, "
        "\"tileheight\":16,\n\"tilesets\":[{\"firstgid\":1, \"name\":\"t\", \"tilewidth\":16, "
        "\"tileheight\":16, \"tiles\":[",
        side, side);
    for (int32_t id = 0; id < TILES; id++)
        printf("%s{\"id\":%d}", id ? "," : "", id);
    puts("]}],\n\"layers\":[");
    for (size_t i = 0; i < G_N_ELEMENTS(layer_names); i++) {
        g_autofree uint32_t *cells = make_cells(random, side * side, layer_names[i]);
        printf("%s{\"type\":\"tilelayer\", \"name\":\"%s\", \"width\":%d, \"height\":%d, \"data\":[",
               i ? "," : "", layer_names[i], side, side);
        print_numbers(cells, side);
        puts("]}");
    }
    puts("]}");
}

int main(int argc, char **argv) {
    int32_t side = 0;
    if (argc != 3 || !cc_token_parse_int(argv[2], 1, 4096, &side)) {
        fputs("usage: make-map csv|zlib|json SIDE\n", stderr);
        return 2;
    }
    cc_random random = {7};
    if (cc_token_equals(argv[1], "json"))
        print_json(&random, side);
    else
        print_xml(&random, side, cc_token_equals(argv[1], "zlib"));
    return 0;
}
