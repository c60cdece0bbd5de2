// Draws images and encodes them with libgd.
#include "reports/views/canvas.h"

#include "reports/views/format.h"
#include "sim/support/dynamic_library.h"
#include "sim/support/output_file.h"

#include <gd.h>
#include <gdfontl.h>

#define GD_FUNCTIONS(EACH)                                                                                   \
    EACH(gdImageCreate)                                                                                      \
    EACH(gdImageDestroy)                                                                                     \
    EACH(gdImageColorAllocate)                                                                               \
    EACH(gdImageLine)                                                                                        \
    EACH(gdImageString)                                                                                      \
    EACH(gdFontGetLarge)                                                                                     \
    EACH(gdImagePngPtrEx)                                                                                    \
    EACH(gdImageGifAnimBeginPtr)                                                                             \
    EACH(gdImageGifAnimAddPtr)                                                                               \
    EACH(gdImageGifAnimEndPtr)                                                                               \
    EACH(gdFree)

static struct {
#define DECLARE(name) typeof(name) *(name); // NOLINT(bugprone-macro-parentheses)
    GD_FUNCTIONS(DECLARE)
} gd;

struct cc_canvas {
    gdImage *image;
    gdImage *previous_frame; // a GIF frame stores only the pixels that differ from `previous_frame`
    GByteArray *gif;
};

static bool load_gd(GError **error) {
#define DESCRIBE(name) {#name, (void *)&gd.name},
    static const cc_dynamic_symbol symbols[] = {GD_FUNCTIONS(DESCRIBE)};
    return cc_dynamic_library_load("libgd.so.3", "libgd3", symbols, G_N_ELEMENTS(symbols), error);
}

static gdImage *create_image(int32_t w, int32_t h) {
    gdImage *image = gd.gdImageCreate(w, h);
    for (cc_color color = 0; color < CC_COLOR_COUNT; color++) {
        const int rgb = (int)cc_color_get_rgb(color);
        gd.gdImageColorAllocate(image, rgb >> 16, rgb >> 8 & 0xFF, rgb & 0xFF);
    }
    return image;
}

cc_canvas *cc_canvas_new_sized(int32_t w, int32_t h, GError **error) {
    if (!gd.gdFree && !load_gd(error))
        return nullptr;
    const cc_canvas canvas = {create_image(w, h), nullptr, g_byte_array_new()};
    return g_memdup2(&canvas, sizeof canvas);
}

cc_canvas *cc_canvas_new(GError **error) {
    return cc_canvas_new_sized(CC_CANVAS_W, CC_CANVAS_H, error);
}

void cc_canvas_free(cc_canvas *canvas) {
    if (!canvas)
        return;
    gd.gdImageDestroy(canvas->image);
    g_clear_pointer(&canvas->previous_frame, gd.gdImageDestroy);
    g_byte_array_unref(canvas->gif);
    g_free(canvas);
}

cc_color cc_get_pixel_color(uint8_t kinds, int32_t x, int32_t y) {
    if (kinds & CC_ONE_WAY || (kinds & CC_LADDER && (x % 8 == 1 || x % 8 == 6 || y % 4 == 1)))
        return CC_COLOR_PLATFORM;
    if (kinds & CC_WALL)
        return y % 4 == 3 || (x + y / 4 * 4) % 8 == 7 ? CC_COLOR_WALL_PATTERN : CC_COLOR_WALL;
    if (kinds & CC_GROUND)
        return CC_COLOR_GROUND;
    if (kinds & CC_HAZARD && y % 2)
        return CC_COLOR_HAZARD;
    return kinds & CC_GOAL && (x / 2 + y / 2) % 2 ? CC_COLOR_SURFACE : CC_COLOR_BACKGROUND;
}

void cc_canvas_fill_rect(cc_canvas *canvas, cc_rect rect, cc_color color) {
    rect = cc_rect_intersect(rect, (cc_rect){0, 0, gdImageSX(canvas->image), gdImageSY(canvas->image)});
    for (int32_t y = rect.top; y < rect.bottom && rect.left < rect.right; y++)
        memset(&gdImagePalettePixel(canvas->image, rect.left, y), color, (size_t)(rect.right - rect.left));
}

void cc_canvas_draw_outline(cc_canvas *canvas, cc_rect rect, int32_t width, cc_color color) {
    cc_canvas_fill_rect(canvas, (cc_rect){rect.left, rect.top, rect.right, rect.top + width}, color);
    cc_canvas_fill_rect(canvas, (cc_rect){rect.left, rect.bottom - width, rect.right, rect.bottom}, color);
    cc_canvas_fill_rect(canvas, (cc_rect){rect.left, rect.top, rect.left + width, rect.bottom}, color);
    cc_canvas_fill_rect(canvas, (cc_rect){rect.right - width, rect.top, rect.right, rect.bottom}, color);
}

void cc_canvas_draw_line(cc_canvas *canvas, int32_t from_x, int32_t from_y, int32_t to_x, int32_t to_y,
                         cc_color color) {
    for (int32_t shift = -1; shift <= 0; shift++)
        gd.gdImageLine(canvas->image, from_x + shift, from_y + shift, to_x + shift, to_y + shift, color);
}

void cc_canvas_draw_text(cc_canvas *canvas, int32_t x, int32_t y, const char *text, cc_color color) {
    g_autofree char *printable = cc_escape_unprintable(text);
    g_autofree char *ascii = g_str_to_ascii(printable, "C");
    gd.gdImageString(canvas->image, gd.gdFontGetLarge(), x, y, (unsigned char *)ascii, color);
}

// `size` is a pointer because the libgd call that produces `bytes` sets it, in the same argument list.
static void append_and_free(GByteArray *output, void *bytes, const int *size) {
    g_byte_array_append(output, bytes, (guint)*size);
    gd.gdFree(bytes);
}

void cc_canvas_add_frame(cc_canvas *canvas, int32_t delay_ms) {
    int size = 0;
    if (!canvas->previous_frame)
        append_and_free(canvas->gif, gd.gdImageGifAnimBeginPtr(canvas->image, &size, true, 0), &size);
    append_and_free(canvas->gif,
                    gd.gdImageGifAnimAddPtr(canvas->image, &size, false, 0, 0, delay_ms / 10, gdDisposalNone,
                                            canvas->previous_frame),
                    &size);
    if (!canvas->previous_frame)
        canvas->previous_frame = create_image(CC_CANVAS_W, CC_CANVAS_H);
    for (int32_t y = 0; y < CC_CANVAS_H; y++)
        memcpy(&gdImagePalettePixel(canvas->previous_frame, 0, y), &gdImagePalettePixel(canvas->image, 0, y),
               CC_CANVAS_W);
}

bool cc_canvas_save_png(const cc_canvas *canvas, const char *path, GError **error) {
    constexpr int FAST_COMPRESSION = 3;
    int size = 0;
    g_autoptr(GByteArray) png = g_byte_array_new();
    append_and_free(png, gd.gdImagePngPtrEx(canvas->image, &size, FAST_COMPRESSION), &size);
    return cc_output_write(path, png->data, png->len, error);
}

bool cc_canvas_save_png_and_gif(cc_canvas *canvas, const char *stem, GError **error) {
    int size = 0;
    append_and_free(canvas->gif, gd.gdImageGifAnimEndPtr(&size), &size);
    g_autofree char *png = g_strconcat(stem, ".png", nullptr);
    g_autofree char *gif = g_strconcat(stem, ".gif", nullptr);
    return cc_canvas_save_png(canvas, png, error) &&
           cc_output_write(gif, canvas->gif->data, canvas->gif->len, error);
}
