// Reads a CharPad project (CTM 5 to 9) as the material of every char cell.
#include "sim/import/formats/formats.h"

#include <string.h>

enum { CHAR_BYTES = 8, PER_TILE = 1, PER_CHAR = 2 };

// A read past the end, or a wrong block marker, sets `error_message`. All later reads then fail.
typedef struct byte_cursor {
    const uint8_t *bytes;
    size_t size, offset;
    uint8_t blocks;
    const char *error_message;
} byte_cursor;

typedef struct charpad_project {
    uint32_t chars, tiles, tile_w, tile_h, cols, rows;
    const uint8_t *attributes;
    uint32_t material_shift;
    const uint8_t *tile_chars; // nullptr where tiles own consecutive chars
    const uint8_t *map;
} charpad_project;

static const uint8_t *consume_bytes(byte_cursor *cursor, size_t count) {
    if (!cursor->error_message && count > cursor->size - cursor->offset)
        cursor->error_message = "the file is truncated";
    if (cursor->error_message)
        return nullptr;
    cursor->offset += count;
    return cursor->bytes + cursor->offset - count;
}

static uint32_t get_word(const uint8_t *bytes, size_t index) {
    return bytes[2 * index] | (uint32_t)bytes[2 * index + 1] << 8;
}

static uint32_t consume_byte(byte_cursor *cursor) {
    const uint8_t *bytes = consume_bytes(cursor, 1);
    return bytes ? *bytes : 0;
}

static uint32_t consume_word(byte_cursor *cursor) {
    const uint8_t *bytes = consume_bytes(cursor, 2);
    return bytes ? get_word(bytes, 0) : 0;
}

static void open_block(byte_cursor *cursor) {
    const uint8_t *marker = consume_bytes(cursor, 2);
    if (marker && (marker[0] != 0xDA || marker[1] != 0xB0 + cursor->blocks++)) {
        cursor->error_message = "the file is corrupt: a block's marker is missing";
        cursor->offset -= 2;
    }
}

static void read_version_5(byte_cursor *cursor, charpad_project *project) {
    consume_bytes(cursor, 8);
    const uint32_t colouring = consume_byte(cursor);
    const uint32_t flags = consume_byte(cursor);
    project->chars = consume_word(cursor) + 1;
    project->tiles = consume_word(cursor) + 1;
    project->tile_w = consume_byte(cursor);
    project->tile_h = consume_byte(cursor);
    project->cols = consume_word(cursor);
    project->rows = consume_word(cursor);
    consume_bytes(cursor, project->chars * CHAR_BYTES);
    project->attributes = consume_bytes(cursor, project->chars);
    project->material_shift = 4;
    if (!(flags & 1)) {
        project->tiles = project->chars;
        project->tile_w = project->tile_h = 1;
    } else {
        if (!(flags & 2))
            project->tile_chars =
                consume_bytes(cursor, (size_t)2 * project->tiles * project->tile_w * project->tile_h);
        consume_bytes(cursor, colouring == PER_TILE ? project->tiles : 0);
    }
    project->map = consume_bytes(cursor, (size_t)2 * project->cols * project->rows);
}

static void read_tile_blocks(byte_cursor *cursor, charpad_project *project, uint32_t colour_bytes) {
    open_block(cursor);
    project->tiles = consume_word(cursor) + 1;
    project->tile_w = consume_byte(cursor);
    project->tile_h = consume_byte(cursor);
    project->tile_chars =
        consume_bytes(cursor, (size_t)2 * project->tiles * project->tile_w * project->tile_h);
    if (colour_bytes) {
        open_block(cursor);
        consume_bytes(cursor, project->tiles * colour_bytes);
    }
    open_block(cursor); // tags
    consume_bytes(cursor, project->tiles);
    open_block(cursor); // names
    for (uint32_t names = 0; names < project->tiles;)
        names += !consume_byte(cursor);
}

static void read_blocks(byte_cursor *cursor, charpad_project *project, uint32_t version) {
    static const struct layout {
        uint8_t header_bytes, colouring_offset, flags_offset, tiles_flag;
    } layouts[] = {{10, 8, 9, 2}, {12, 9, 11, 1}, {14, 5, 6, 1}, {19, 5, 6, 1}};
    const struct layout *layout = &layouts[version - 6];
    const bool is_prototype = version == 8 && cursor->size > 16 &&
                              memcmp(cursor->bytes + 14, "\xDA\xB0", 2) != 0 &&
                              memcmp(cursor->bytes + 15, "\xDA\xB0", 2) == 0;
    const uint8_t *header = consume_bytes(cursor, layout->header_bytes + (size_t)is_prototype);
    if (!header)
        return;
    const uint32_t colouring = header[layout->colouring_offset];
    const uint32_t display = version >= 8 ? header[4] : 0;
    const uint32_t colour_bytes = is_prototype ? 4 : display == 3 ? 2 : display == 4 ? 3 : 1;
    open_block(cursor);
    project->tiles = project->chars = consume_word(cursor) + 1;
    project->tile_w = project->tile_h = 1;
    consume_bytes(cursor, project->chars * CHAR_BYTES);
    open_block(cursor);
    project->attributes = consume_bytes(cursor, project->chars);
    project->material_shift = version < 8 ? 4 : 0;
    if (version >= 8 && colouring == PER_CHAR) {
        open_block(cursor);
        consume_bytes(cursor, project->chars * colour_bytes);
    }
    if (header[layout->flags_offset] & layout->tiles_flag)
        read_tile_blocks(cursor, project, colouring == PER_TILE ? colour_bytes : 0);
    open_block(cursor);
    project->cols = consume_word(cursor);
    project->rows = consume_word(cursor);
    project->map = consume_bytes(cursor, (size_t)2 * project->cols * project->rows);
}

static bool expand_map(cc_source_file *file, const charpad_project *project, GError **error) {
    const uint32_t cols = project->cols * project->tile_w;
    const uint32_t rows = project->rows * project->tile_h;
    if (!cc_source_reserve_cells(file, cols, rows, error))
        return false;
    g_autofree uint32_t *materials = g_new(uint32_t, (size_t)cols *rows);
    for (uint32_t y = 0; y < rows; y++) {
        for (uint32_t x = 0; x < cols; x++) {
            const uint32_t tile =
                get_word(project->map, y / project->tile_h * project->cols + x / project->tile_w);
            const size_t char_offset =
                ((size_t)tile * project->tile_h + y % project->tile_h) * project->tile_w +
                x % project->tile_w;
            const size_t index = tile < project->tiles && project->tile_chars
                                     ? get_word(project->tile_chars, char_offset)
                                     : char_offset;
            if (tile >= project->tiles || index >= project->chars)
                return cc_fail(error,
                               "the file is corrupt: row %u, column %u refers to an undefined tile or char",
                               y + 1, x + 1);
            materials[y * cols + x] = project->attributes[index] >> project->material_shift;
        }
    }
    cc_source_add_grid(file, nullptr, g_steal_pointer(&materials), (int32_t)cols, (int32_t)rows);
    return true;
}

static bool read_project(cc_source_file *file, byte_cursor *cursor, GError **error) {
    if (cursor->size < 4 || memcmp(cursor->bytes, "CTM", 3) != 0)
        return cc_fail(error, "the file is truncated, or is not a CharPad project, which starts with CTM");
    const uint32_t version = cursor->bytes[3] == 82 ? 8 : cursor->bytes[3];
    if (version < 5 || version > 9)
        return cc_fail(error, "this is CTM version %u; save it from CharPad as one of versions 5 to 9",
                       version);
    charpad_project project = {0};
    if (version == 5)
        read_version_5(cursor, &project);
    else
        read_blocks(cursor, &project, version);
    if (cursor->error_message)
        return cc_fail(error, "%s at byte %zu", cursor->error_message, cursor->offset);
    return expand_map(file, &project, error);
}

bool cc_read_charpad(cc_source_file *file, const uint8_t *bytes, size_t size, GError **error) {
    file->format = CC_FORMAT_CHARPAD;
    if (read_project(file, &(byte_cursor){.bytes = bytes, .size = size}, error))
        return true;
    g_prefix_error(error, "%s: ", file->path);
    return false;
}
