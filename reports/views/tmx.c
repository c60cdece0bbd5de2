// Writes a finding as a Tiled map.
#include "reports/views/tmx.h"

#include "reports/views/canvas.h"
#include "reports/views/format.h"
#include "sim/support/output_file.h"

#include <string.h>

constexpr int32_t IMAGE_COLS = 16; // tileset image width, in tiles

// The tiles that the level uses, in the order of their global ids.
typedef struct tileset {
    const cc_level *level;
    uint32_t *gid_by_tile_id; // Tiled's global tile ids; 0 for air
    const cc_tile **tiles;
    int32_t count;
} tileset;

static void collect_tiles(tileset *set) {
    const cc_level *level = set->level;
    for (int32_t i = 0; i < level->cols * level->rows; i++) {
        const uint16_t id = level->cells[i];
        if (id && !set->gid_by_tile_id[id]) {
            set->tiles[set->count] = &level->tiles[id];
            set->gid_by_tile_id[id] = (uint32_t)++set->count;
        }
    }
}

static int32_t count_image_rows(const tileset *set) {
    return MAX((set->count + IMAGE_COLS - 1) / IMAGE_COLS, 1);
}

static bool save_image(const tileset *set, const char *path, GError **error) {
    const int32_t w = set->level->tile_w;
    const int32_t h = set->level->tile_h;
    g_autoptr(cc_canvas) canvas = cc_canvas_new_sized(IMAGE_COLS * w, count_image_rows(set) * h, error);
    for (int32_t i = 0; canvas && i < set->count; i++) {
        for (int32_t pixel = 0; pixel < w * h; pixel++) {
            const int32_t x = i % IMAGE_COLS * w + pixel % w;
            const int32_t y = i / IMAGE_COLS * h + pixel / w;
            cc_canvas_fill_rect(canvas, (cc_rect){x, y, x + 1, y + 1},
                                cc_get_pixel_color(set->tiles[i]->pixels[pixel], pixel % w, pixel / w));
        }
    }
    return canvas && cc_canvas_save_png(canvas, path, error);
}

// Returns whether row `y` has a maximal run of `kind` pixels from `run.left` to `run.right`.
static bool has_run(const cc_level *level, const cc_tile *tile, uint8_t kind, cc_rect run, int32_t y) {
    const uint8_t *row = tile->pixels + y * level->tile_w;
    for (int32_t x = MAX(run.left - 1, 0); x < MIN(run.right + 1, level->tile_w); x++)
        if (((row[x] & kind) != 0) != (x >= run.left && x < run.right))
            return false;
    return true;
}

// Appends the pixels of one kind as rectangles: each horizontal run is merged with identical runs below it.
static void append_shapes(GString *out, const cc_level *level, const cc_tile *tile, int32_t bit) {
    const uint8_t kind = (uint8_t)(1 << bit);
    for (int32_t y = 0; y < level->tile_h; y++) {
        for (int32_t x = 0; x < level->tile_w; x++) {
            cc_rect run = {x, y, x, y + 1};
            while (run.right < level->tile_w && tile->pixels[y * level->tile_w + run.right] & kind)
                run.right++;
            x = run.right;
            if (cc_rect_is_empty(run) || (y && has_run(level, tile, kind, run, y - 1)))
                continue;
            while (run.bottom < level->tile_h && has_run(level, tile, kind, run, run.bottom))
                run.bottom++;
            g_string_append_printf(out,
                                   "    <object x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"><properties>"
                                   "<property name=\"clipcheck:kind\" value=\"%s\"/></properties></object>\n",
                                   run.left, run.top, run.right - run.left, run.bottom - run.top,
                                   cc_kind_names[bit]);
        }
    }
}

static void append_attribute_value(GString *out, const char *text) {
    g_autofree char *escaped = cc_escape_xml_attribute(text);
    g_string_append(out, escaped);
}

static void append_tileset(GString *out, const tileset *set, const char *image) {
    const cc_level *level = set->level;
    g_string_append_printf(out,
                           " <tileset firstgid=\"1\" name=\"clipcheck\" tilewidth=\"%d\" tileheight=\"%d\" "
                           "tilecount=\"%d\" columns=\"%d\">\n  <image source=\"./",
                           level->tile_w, level->tile_h, IMAGE_COLS * count_image_rows(set), IMAGE_COLS);
    append_attribute_value(out, image);
    g_string_append_printf(out, "\" trans=\"%06x\" width=\"%d\" height=\"%d\"/>\n",
                           cc_color_get_rgb(CC_COLOR_BACKGROUND), IMAGE_COLS * level->tile_w,
                           count_image_rows(set) * level->tile_h);
    for (int32_t i = 0; i < set->count; i++) {
        g_string_append_printf(out, "  <tile id=\"%d\">\n", i);
        if (!set->tiles[i]->kinds)
            g_string_append(out, "   <properties><property name=\"collidable\" type=\"bool\" "
                                 "value=\"false\"/></properties>\n");
        g_string_append(out, "   <objectgroup>\n");
        for (int32_t bit = 0; cc_kind_names[bit]; bit++)
            append_shapes(out, level, set->tiles[i], bit);
        g_string_append(out, "   </objectgroup>\n  </tile>\n");
    }
    g_string_append(out, " </tileset>\n");
}

static void append_cells(GString *out, const tileset *set) {
    const cc_level *level = set->level;
    g_string_append_printf(out,
                           " <layer id=\"1\" name=\"level\" width=\"%d\" height=\"%d\">\n"
                           "  <properties><property name=\"collidable\" type=\"bool\" value=\"true\"/>"
                           "</properties>\n  <data encoding=\"csv\">",
                           level->cols, level->rows);
    for (int32_t i = 0; i < level->cols * level->rows; i++) {
        char field[16];
        g_snprintf(field, sizeof field, "%s%s%u", i ? "," : "", i % level->cols ? "" : "\n",
                   set->gid_by_tile_id[level->cells[i]]);
        g_string_append(out, field);
    }
    g_string_append(out, "\n</data>\n </layer>\n");
}

static void append_path(GString *out, const cc_scene *scene) {
    const cc_level *level = scene->level;
    g_string_append_printf(out,
                           " <objectgroup id=\"2\" name=\"path\" color=\"#%06x\">\n"
                           "  <object id=\"1\" name=\"start\" x=\"%d\" y=\"%d\"><point/></object>\n"
                           "  <object id=\"2\" name=\"path\" x=\"0\" y=\"0\"><polyline points=\"%d,%d",
                           cc_color_get_rgb(CC_COLOR_VIOLATION), level->start_x, level->start_y,
                           level->start_x, level->start_y);
    CC_FOR_EACH (point, &scene->evidence->trail)
        g_string_append_printf(out, " %d,%d", point->x, point->y);
    for (size_t i = 0; i < scene->frame_count; i++)
        g_string_append_printf(out, " %d,%d", scene->frames[i].foot_x, scene->frames[i].box.bottom);
    g_string_append(out, "\"/></object>\n  <object id=\"3\" name=\"");
    append_attribute_value(out, cc_property_get_name(scene->finding->alarm.property));
    const cc_rect box = cc_scene_get_last_frame(scene)->box;
    g_string_append_printf(out,
                           "\" type=\"finding\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\">\n"
                           "   <properties><property name=\"finding\" value=\"",
                           box.left, box.top, box.right - box.left, box.bottom - box.top);
    append_attribute_value(out, scene->finding->sentence);
    g_string_append(out, "\"/></properties>\n  </object>\n </objectgroup>\n");
}

bool cc_save_tmx(const cc_scene *scene, const char *path, GError **error) {
    const cc_level *level = scene->level;
    g_autofree uint32_t *gid_by_tile_id = g_new0(uint32_t, (size_t)level->tile_count);
    g_autofree const cc_tile **tiles = g_new(const cc_tile *, (size_t)level->tile_count);
    tileset set = {level, gid_by_tile_id, tiles, 0};
    collect_tiles(&set);
    g_autofree char *stem = cc_path_get_stem(path);
    g_autofree char *image = g_strconcat(stem, "-tiles.png", nullptr);
    g_autofree char *image_path = cc_path_resolve(path, image);
    g_autoptr(GString) out = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    g_string_append_printf(out,
                           "<map version=\"1.8\" orientation=\"orthogonal\" renderorder=\"right-down\" "
                           "width=\"%d\" height=\"%d\" tilewidth=\"%d\" tileheight=\"%d\" infinite=\"0\" "
                           "backgroundcolor=\"#%06x\" nextlayerid=\"3\" nextobjectid=\"4\">\n",
                           level->cols, level->rows, level->tile_w, level->tile_h,
                           cc_color_get_rgb(CC_COLOR_BACKGROUND));
    append_tileset(out, &set, image);
    append_cells(out, &set);
    append_path(out, scene);
    g_string_append(out, "</map>\n");
    return cc_output_check(path, error) && save_image(&set, image_path, error) &&
           cc_output_write(path, out->str, (gssize)out->len, error);
}
