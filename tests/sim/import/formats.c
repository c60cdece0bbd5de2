// Decoding the stored values of each format, and rejecting corrupt or oversized files with the cause.
#include "tests/support/levels.h"

#include "tests/support/readers.h"

#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#define SAMPLES CC_SOURCE_DIR "/tests/data/readers"

static uint32_t compute_csv_crc(const char *text, int *cols, int *rows) {
    uint32_t crc = 0;
    int count = 0;
    *rows = 0;
    for (char *end = nullptr; *text; text = end + 1, count++) {
        const uint32_t value = GUINT32_TO_LE((uint32_t)strtoul(text, &end, 10));
        crc = (uint32_t)crc32(crc, (const Bytef *)&value, sizeof value);
        *rows += *end == '\n';
    }
    *cols = count / MAX(*rows, 1);
    return crc;
}

Test(formats, every_public_file_gives_its_recorded_reading) {
    enum { FILE_NAME, KIND, EXPECT, PARENT, INDEX, WIDTH = 6, HEIGHT, CRC = 11 };
    const char *data = g_getenv("CLIPCHECK_PUBLIC_DATA");
    if (!data)
        cr_skip_test("CLIPCHECK_PUBLIC_DATA is not set");
    char **lines =
        g_strsplit(g_strchomp(read_file(g_build_filename(data, "levels/expected.tsv", nullptr))), "\n", -1);
    cr_assert_gt(g_strv_length(lines), 100);
    for (char **line = lines + 1; *line; line++) {
        char **row = g_strsplit(*line, "\t", -1);
        const bool has_layer = !g_str_equal(row[INDEX], "-");
        command_result result =
            run_shell("clipcheck level '%s/levels/%s' %s%s %s'%s'", data, row[FILE_NAME],
                      has_layer ? "--csv --layer-index " : "--json", has_layer ? row[INDEX] : "",
                      "--level=", g_str_equal(row[KIND], "ldtk") ? row[PARENT] : "-");
        const bool loads = g_str_equal(row[EXPECT], "load");
        assert_exit(result, loads ? 0 : 2);
        if (!loads)
            assert_contains(result.err, row[EXPECT] + strlen("refuse-"));
        if (!loads || !has_layer)
            continue;
        int cols = 0;
        int rows = 0;
        cr_assert_eq(compute_csv_crc(result.out, &cols, &rows), strtoul(row[CRC], nullptr, 16), "%s", *line);
        cr_assert(cols == strtol(row[WIDTH], nullptr, 10) && rows == strtol(row[HEIGHT], nullptr, 10), "%s",
                  *line);
    }
}

Test(formats, the_fuzzers_inputs_are_accepted_or_refused_as_their_names_say) {
    assert_exit(run_shell("cp " SAMPLES "/level/* . && touch adapter.c room.map room.joy"), 0);
    int count = 0;
    for (char **reader = cc_directory_list(SAMPLES, ""); *reader; reader++) {
        char *directory = g_build_filename(SAMPLES, *reader, nullptr);
        for (char **name = cc_directory_list(directory, ""); *name; name++, count++) {
            size_t size = 0;
            const char *bytes = cc_file_read(g_build_filename(directory, *name, nullptr), &size, nullptr);
            cr_assert_eq(try_reader(*reader, get_test_directory(), bytes, size),
                         !g_str_has_prefix(*name, "refused-"), "%s/%s", *reader, *name);
        }
    }
    cr_assert_geq(count, 16);
}

Test(formats, every_truncation_of_an_editors_file_is_refused) {
    assert_exit(run_shell("cp " SAMPLES "/level/* ."), 0);
    write_file("legend.ini", "[legend]\nother = solid\nignore = art\n");
    const char *names[] = {"finite.tmx", "infinite.tmj", "worlds.ldtk", "version-5.ctm", "version-9.ctm"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        size_t size = 0;
        const char *path = g_build_filename(get_test_directory(), names[i], nullptr);
        const char *bytes = cc_file_read(path, &size, nullptr);
        assert_exit(run_shell("clipcheck level %s --project legend.ini --json", names[i]), 0);
        for (size -= bytes[size - 1] == '\n'; size-- > 0;) {
            cr_assert_eq(truncate(path, (off_t)size), 0);
            assert_contains(read_level_error(names[i], "other = solid"), "truncated");
        }
    }
}

// Returns the output of `level --csv`, which must succeed.
static char *read_csv(const char *arguments) {
    const command_result result = run_shell("clipcheck level --csv %s", arguments);
    assert_exit(result, 0);
    return result.out;
}

static void write_compressed_tmx(const char *compression, const void *bytes, size_t size) {
    size_t packed_size = compressBound(size) + ZSTD_compressBound(size);
    uint8_t *packed = g_malloc(packed_size);
    if (g_str_equal(compression, "zstd"))
        packed_size = ZSTD_compress(packed, packed_size, bytes, size, 1);
    else if (*compression)
        compress(packed, &packed_size, bytes, size);
    else
        memcpy(packed, bytes, packed_size = size);
    write_tmx(
        2, 1,
        g_strdup_printf("<layer name='walls'><data encoding='base64' compression='%s'>\n %s\n</data></layer>",
                        compression, g_base64_encode(packed, packed_size)));
}

Test(formats, packed_cells_must_be_exactly_as_many_as_the_layer) {
    static const uint8_t cells[1 << 16] = {0, 0, 0, 0, 5, 0, 0, 0x80};
    for (char **compression = g_strsplit("zlib,zstd,", ",", -1); *compression; compression++) {
        write_compressed_tmx(*compression, cells, 8);
        cr_assert_str_eq(read_csv("map.tmx"), "0,2147483653\n");
        write_compressed_tmx(*compression, cells, 7);
        assert_contains(read_level_error("map.tmx", nullptr),
                        "map.tmx:3: layer 'walls': the data is truncated");
        write_compressed_tmx(*compression, cells, 9);
        assert_contains(read_level_error("map.tmx", nullptr), "expands past the 2 cells");
        write_compressed_tmx(*compression, cells, sizeof cells);
        assert_contains(read_level_error("map.tmx", nullptr), "expands past the 2 cells");
    }
}

Test(formats, cells_as_elements_are_read_however_they_are_spelled) {
    const char *layer =
        "<layer name='walls'><data>\n <tile gid=\"12\"/>\r\n <tile/><!-- <tile gid=\"9\"/> -->"
        "<tile gid='3' /><tile></tile>\n <tile gid=\"4\"/>\n</data></layer>";
    write_tmx(5, 1, layer);
    cr_assert_str_eq(read_csv("map.tmx"), "12,0,3,0,4\n");
    write_tmx(5, 1, g_strconcat(layer, "<layer name='short'><data><tile/></data></layer>", nullptr));
    assert_contains(read_level_error("map.tmx", nullptr), "map.tmx:7: layer 'short': the data is truncated");
}

Test(formats, the_cells_of_all_layers_count_against_one_limit) {
    const char *limit = "over the limit of 67108864 cells in all";
    assert_exit(
        run_shell("for layer in 1 2 3 4 5; do echo layer $layer collidable; printf '%%04096d\\n' 0 | tr 0 .; "
                  "yes . | head -n 4095; done > big.map"),
        0);
    assert_contains(read_level_error("big.map", nullptr), "big.map:16390: the file's layers are");
    assert_contains(read_level_error("big.map", nullptr), limit);

    // Stated sizes are summed before any layer is decoded, so these layers need no data.
    const char *four_layers = "<layer/><group><layer/><layer/></group><layer><data><chunk/></data></layer>";
    write_tmx(4096, 4096, four_layers);
    assert_contains(read_level_error("map.tmx", nullptr), "the data is missing");
    write_tmx(4096, 4096, g_strconcat(four_layers, "<layer width='1' height='1'/>", nullptr));
    assert_contains(read_level_error("map.tmx", nullptr), limit);
    const char *grid = "{\"layerInstances\":[{\"__type\":\"IntGrid\",\"__cWid\":4096,\"__cHei\":4096}]}";
    const char *levels = g_strjoin(",", grid, grid, grid, nullptr);
    write_file("big.ldtk", g_strdup_printf("{\"defs\":{},\"worlds\":[{\"levels\":[%s]},{\"levels\":[%s]}]}",
                                           levels, levels));
    assert_contains(read_level_error("big.ldtk", nullptr), limit);
}

Test(formats, json_with_too_many_values_is_refused_before_it_is_parsed) {
    assert_exit(run_shell("{ printf '[oops'; yes 0,0,0,0,0,0,0,0, | head -c 150M; } > big.tmj"), 0);
    assert_contains(read_level_error("big.tmj", nullptr), "over the limit of 67108864 cells in all");
}

Test(formats, a_csv_may_reach_the_limit_of_rows_and_not_pass_it) {
    assert_exit(run_shell("{ yes 0,1 | head -n 16384; printf '# a note\\r\\n,,\\r\\n\\n'; } > map.csv"), 0);
    cr_assert_eq(read_level("map.csv", nullptr)->rows, 16384);
    assert_exit(run_shell("echo 0,1 >> map.csv"), 0);
    assert_contains(read_level_error("map.csv", nullptr), "map.csv:16388: the level is over the limit");
}

Test(formats, sizes_past_the_limits_are_refused) {
    write_tmx(100000, 1, "");
    assert_contains(read_level_error("map.tmx", nullptr), "width is over the limit of 16384");
    write_tmx(16000, 16000, "");
    assert_contains(read_level_error("map.tmx", nullptr), "over the limit");
    write_tmx(1, 1,
              "<layer><data encoding='csv'><chunk x='-9000' y='0'>1</chunk><chunk x='9000' y='0'>1</chunk>"
              "</data></layer>");
    assert_contains(read_level_error("map.tmx", nullptr), "over the limit");
    GString *body = g_string_new(nullptr);
    for (int i = 0; i < 100; i++)
        g_string_append(g_string_prepend(body, "<group>"), "</group>");
    write_tmx(1, 1, body->str);
    assert_contains(read_level_error("map.tmx", nullptr), "nested past the limit");
    g_string_assign(body, "<objectgroup name='walls'>");
    for (int i = 0; i < 1000; i++)
        g_string_append(body, "<object width='8000' height='8000'/>");
    write_tmx(1000, 1000, g_string_append(body, "</objectgroup>")->str);
    assert_contains(read_level_error("map.tmx", nullptr), "the shapes are over the limit");
}

Test(formats, a_missing_tileset_or_template_is_named_and_a_missing_image_does_not_matter) {
    write_tmx(1, 1,
              g_strconcat("<tileset firstgid='1' source='art\\R&amp;D.tsx'/>",
                          format_tmx_layer("walls", "", "", "1"), nullptr));
    assert_contains(read_level_error("map.tmx", nullptr), "art/R&D.tsx is missing");
    write_file("art/R&D.tsx", "{\"tilewidth\": 8, \"tileheight\": 8, \"image\": \"nowhere.png\"}");
    assert_glyphs(read_level("map.tmx", nullptr), "W");
    write_tmx(1, 1, "<objectgroup><object template='crate.tx'/></objectgroup>");
    assert_contains(read_level_error("map.tmx", nullptr), "crate.tx is missing");
}

Test(formats, xml_loads_neither_entities_nor_a_dtd) {
    const char *map = "<!DOCTYPE map %s>\n<map width='1' height='1' tilewidth='8' tileheight='8'>"
                      "<layer name='walls'><data encoding='csv'>%s</data></layer></map>";
    write_file("cells.txt", "1");
    write_file("map.dtd", "<!ENTITY cells '1'>");
    write_file("map.tmx", g_strdup_printf(map, "[<!ENTITY cells SYSTEM 'cells.txt'>]", "&cells;"));
    assert_contains(read_level_error("map.tmx", nullptr), "declares an XML entity");
    write_file("map.tmx", g_strdup_printf(map, "SYSTEM 'map.dtd'", "&cells;"));
    assert_exit(run_shell("clipcheck level map.tmx"), 2);
    write_file("map.tmx", g_strdup_printf(map, "SYSTEM 'map.dtd'", "1"));
    assert_glyphs(read_level("map.tmx", nullptr), "W");
}

Test(formats, an_infinite_map_spans_its_chunks) {
    const cc_level *level = read_level(SAMPLES "/level/infinite.tmj", "layers = Walls");
    assert_glyphs(level, ".=.. aW.. .... ....");
    assert_contains(join_notes(level), "the editor calls -16,-16");
    cr_assert(level->start_x == 21 && level->start_y == 18);
}

Test(formats, ldtk_joins_grids_of_two_sizes_and_reads_external_levels) {
    const cc_level *level = read_level(SAMPLES "/level/worlds.ldtk#World/Near", nullptr);
    assert_glyphs(level, ".H.W WW.W");
    cr_assert(level->start_x == 4 && level->start_y == 8);
    assert_glyphs(read_level(SAMPLES "/level/worlds.ldtk#far", nullptr), ".W");
    assert_contains(read_level_error(SAMPLES "/level/worlds.ldtk", nullptr), "worlds.ldtk#World/Far");
    assert_contains(read_level_error(SAMPLES "/level/worlds.ldtk#Middle", nullptr), "no level 'Middle'");
}

Test(formats, charpad_gives_materials) {
    cr_assert_str_eq(read_csv(SAMPLES "/level/version-5.ctm"), "0,1,0,1\n");
    cr_assert_str_eq(read_csv(SAMPLES "/level/version-9.ctm"), "0,0\n33,33\n");
    assert_contains(read_level_error(SAMPLES "/level/version-5.ctm", nullptr), "1 = KIND");
    assert_glyphs(read_level(SAMPLES "/level/version-9.ctm", "bits $20 = one-way\nbits 4 = hazard"), ".. ==");
}

Test(formats, csv_is_read_as_spreadsheets_save_it) {
    const char *equivalent_texts[] = {"0,1\n1,1\n",
                                      "\357\273\2770;1\r\n\r\n1;1\r\n;\r\n",
                                      "0\t1\r1\t1",
                                      "0, 1,\n1, 1,\n",
                                      "sep=,\n\"0\",\"1\"\n$01,0x1",
                                      "-1,0\n0,0",
                                      "# a note\n0.0 1.000e+00\n1 1"};
    for (size_t i = 0; i < G_N_ELEMENTS(equivalent_texts); i++) {
        write_file("map.csv", equivalent_texts[i]);
        assert_glyphs(read_level("map.csv", nullptr), ".W WW");
    }
    write_file("map.csv", "0,1,1,1");
    assert_glyphs(read_level("map.csv", "width = 2"), ".W WW");
    write_file("map.csv", "Level one\n0,1\n");
    assert_contains(read_level_error("map.csv", nullptr),
                    "map.csv:1: 'Level one' in column 1 is not a tile id");
    write_file("map.csv", "0,1\n1\n");
    assert_contains(read_level_error("map.csv", nullptr), "map.csv:2: the map is ragged");
    write_file("map.csv", "0,1\n#REF!,1\n");
    assert_contains(read_level_error("map.csv", nullptr), "map.csv:2: '#REF!'");
    write_file("map.csv", "0,1.5\n");
    assert_contains(read_level_error("map.csv", nullptr), "'1.5' in column 2");
    write_file("map.csv", "0,,1\n");
    assert_contains(read_level_error("map.csv", nullptr), "column 2 is empty");
}

Test(formats, the_flip_flags_of_a_csv_that_tiled_exported_are_applied) {
    write_file("map.csv", "-1,1,-2147483647,-2147483648,1073741824\n");
    assert_glyphs(read_level("map.csv", "0 = #\n1 = /"), "./\\##");
    assert_contains(read_level_error("map.csv", nullptr), "with values -1 (1), 0 (2), 1 (2)");
    write_file("map.csv", "0,2147483650,-2\n");
    assert_glyphs(read_level("map.csv", "0 = air\n2 = a\n-2 = hazard"), ".d^");
}

Test(formats, a_json_list_of_cells_must_hold_exactly_the_layers_integers) {
    const char *map =
        "{'width':2, 'height':1, 'tilewidth':8, 'tileheight':8, 'layers':[{'name':'walls', 'data':[%s]}]}";
    write_json("map.tmj", g_strdup_printf(map, "0, 2147483653"));
    cr_assert_str_eq(read_csv("map.tmj"), "0,2147483653\n");
    write_json("map.tmj", g_strdup_printf(map, "1"));
    assert_contains(read_level_error("map.tmj", nullptr), "it has 1 of its 2 cells");
    write_json("map.tmj", g_strdup_printf(map, "1, 1.5"));
    assert_contains(read_level_error("map.tmj", nullptr), "cell 2 of the data is not an integer");
}

Test(formats, raw_bytes_need_a_width) {
    assert_exit(run_shell("printf '\\0\\10\\0\\1\\1\\1' > map.bin"), 0);
    assert_contains(read_level_error("map.bin", nullptr), "--width");
    assert_contains(read_level_error("map.bin", "width = 4"), "do not divide into rows of 4");
    const cc_level *level = read_level("map.bin", "width = 2\nheader = 2\ntile = 16");
    assert_glyphs(level, ".W WW");
    cr_assert_eq(level->tile_h, 16);
    cr_assert_str_eq(read_csv("map.bin --width 3"), "0,8,0\n1,1,1\n");
}
