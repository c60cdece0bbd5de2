// Reads a PNG image as a grid with one pixel per cell, through libgd.
#include "sim/import/formats/formats.h"
#include "sim/support/dynamic_library.h"

#include <gd.h>
#include <string.h>

#define GD_FUNCTIONS(EACH)                                                                                   \
    EACH(gdImageCreateFromPngPtr) EACH(gdImageGetTrueColorPixel) EACH(gdImageDestroy) EACH(gdSetErrorMethod)

static struct {
#define DECLARE(name) typeof(name) *(name); // NOLINT(bugprone-macro-parentheses)
    GD_FUNCTIONS(DECLARE)
} gd;

static bool load_gd(GError **error) {
#define DESCRIBE(name) {#name, (void *)&gd.name},
    static const cc_dynamic_symbol symbols[] = {GD_FUNCTIONS(DESCRIBE)};
    return cc_dynamic_library_load("libgd.so.3", "libgd3", symbols, G_N_ELEMENTS(symbols), error);
}

static void ignore_gd_message(int, const char *, va_list) {}

static uint32_t read_big_endian(const uint8_t *bytes) {
    uint32_t value = 0;
    memcpy(&value, bytes, sizeof value);
    return GUINT32_FROM_BE(value);
}

// Returns the colour that the tRNS chunk of an RGB image makes transparent, or -1. `bytes` must be a valid
// PNG.
static int32_t find_transparent_color(const uint8_t *bytes, size_t size) {
    constexpr size_t SIGNATURE_SIZE = 8;
    constexpr size_t BIT_DEPTH_OFFSET = 24;
    constexpr size_t COLOR_TYPE_OFFSET = 25;
    constexpr uint8_t COLOR_TYPE_RGB = 2;
    constexpr size_t CHUNK_OVERHEAD = 12; // length, type and CRC
    constexpr size_t COLOR_SIZE = 6;      // three 16-bit samples
    if (bytes[COLOR_TYPE_OFFSET] != COLOR_TYPE_RGB)
        return -1;
    for (size_t offset = SIGNATURE_SIZE; offset + CHUNK_OVERHEAD + COLOR_SIZE <= size;
         offset += CHUNK_OVERHEAD + read_big_endian(bytes + offset)) {
        if (read_big_endian(bytes + offset) != COLOR_SIZE || memcmp(bytes + offset + 4, "tRNS", 4) != 0)
            continue;
        // libgd keeps the high byte of a 16-bit sample.
        const uint8_t *samples = bytes + offset + 8 + (bytes[BIT_DEPTH_OFFSET] == 16 ? 0 : 1);
        return samples[0] << 16 | samples[2] << 8 | samples[4];
    }
    return -1;
}

static bool read_image(cc_source_file *file, const uint8_t *bytes, size_t size, GError **error) {
    static const char header[] = "\x89PNG\r\n\x1A\n\0\0\0\rIHDR"; // followed by the width and the height
    constexpr size_t WIDTH_OFFSET = sizeof header - 1;
    if (size < WIDTH_OFFSET + 8 || memcmp(bytes, header, WIDTH_OFFSET) != 0)
        return cc_fail(error, "the file is truncated, or is not a PNG image");
    const uint32_t cols = read_big_endian(bytes + WIDTH_OFFSET);
    const uint32_t rows = read_big_endian(bytes + WIDTH_OFFSET + 4);
    if (!cc_source_reserve_cells(file, cols, rows, error) || !load_gd(error))
        return false;
    gd.gdSetErrorMethod(ignore_gd_message);
    gdImage *image = gd.gdImageCreateFromPngPtr((int)size, (void *)bytes);
    if (!image)
        return cc_fail(error, "the PNG image is truncated or corrupt");
    const int32_t transparent_color = find_transparent_color(bytes, size);
    uint32_t *values = g_new(uint32_t, (size_t)cols *rows);
    for (uint32_t y = 0; y < rows; y++) {
        for (uint32_t x = 0; x < cols; x++) {
            const int color = gd.gdImageGetTrueColorPixel(image, (int)x, (int)y);
            values[y * cols + x] =
                gdTrueColorGetAlpha(color) == gdAlphaTransparent || color == transparent_color
                    ? UINT32_MAX
                    : color & 0xFFFFFF;
        }
    }
    gd.gdImageDestroy(image);
    cc_source_add_grid(file, nullptr, values, (int32_t)cols, (int32_t)rows)->is_signed = true;
    return true;
}

bool cc_read_png(cc_source_file *file, const uint8_t *bytes, size_t size, GError **error) {
    file->format = CC_FORMAT_PNG;
    if (read_image(file, bytes, size, error))
        return true;
    g_prefix_error(error, "%s: ", file->path);
    return false;
}
