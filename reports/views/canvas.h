// An image with a fixed palette, saved as a PNG or as the frames of a GIF. libgd is loaded on first use,
// because linking it and its codecs would slow the start of every command.
#pragma once

#include "oracles/pixels.h"
#include "reports/views/style_sheet.h"

constexpr int32_t CC_CANVAS_W = 640;
constexpr int32_t CC_CANVAS_H = 480;
constexpr int32_t CC_CHARACTER_W = 8;
constexpr int32_t CC_CHARACTER_H = 16;

/// Returns the color of a level's pixel that has `kinds`. `x` and `y` index the kind's texture.
[[nodiscard]] cc_color cc_get_pixel_color(uint8_t kinds, int32_t x, int32_t y);

typedef struct cc_canvas cc_canvas;

/// Returns a canvas of CC_CANVAS_W by CC_CANVAS_H pixels. Fails if libgd cannot be loaded.
[[nodiscard]] cc_canvas *cc_canvas_new(GError **error);
/// Returns a canvas of `w` by `h` pixels, which does not support cc_canvas_add_frame.
[[nodiscard]] cc_canvas *cc_canvas_new_sized(int32_t w, int32_t h, GError **error);
void cc_canvas_free(cc_canvas *canvas);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_canvas, cc_canvas_free)

void cc_canvas_fill_rect(cc_canvas *canvas, cc_rect rect, cc_color color);
/// Draws a border of `width` pixels inside `rect`.
void cc_canvas_draw_outline(cc_canvas *canvas, cc_rect rect, int32_t width, cc_color color);
void cc_canvas_draw_line(cc_canvas *canvas, int32_t from_x, int32_t from_y, int32_t to_x, int32_t to_y,
                         cc_color color);
/// Draws one line of `text`, transliterated to ASCII, with its top left corner at (`x`, `y`).
void cc_canvas_draw_text(cc_canvas *canvas, int32_t x, int32_t y, const char *text, cc_color color);

/// Appends the current image to the animation, to be shown for `delay_ms`.
void cc_canvas_add_frame(cc_canvas *canvas, int32_t delay_ms);

[[nodiscard]] bool cc_canvas_save_png(const cc_canvas *canvas, const char *path, GError **error);

/// Writes the current image to `stem`.png and the animation to `stem`.gif.
[[nodiscard]] bool cc_canvas_save_png_and_gif(cc_canvas *canvas, const char *stem, GError **error);
