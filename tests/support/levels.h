// Writes small level files, reads them, and inspects the resulting levels.
#pragma once

#include "sim/import/level_reader.h"
#include "tests/support/cli.h"

// Fragments of TMX.
#define JOIN(...) g_strconcat(__VA_ARGS__, nullptr)
#define PROPERTY(name, value) "<properties><property name='" name "' value='" value "'/></properties>"
#define POLYGON(points) "<objectgroup><object><polygon points='" points "'/></object></objectgroup>"
#define TILESET(tiles) "<tileset firstgid='1' name='Cave 2' tilewidth='8' tileheight='8'>" tiles "</tileset>"

// Writes map.tmx: a map of 8 by 8 pixel cells that contains `body`.
void write_tmx(int cols, int rows, const char *body);

// Returns a CSV tile layer. `attributes` follow its name, and `children` precede its data.
char *format_tmx_layer(const char *name, const char *attributes, const char *children, const char *cells);

// Writes `text` with each ' replaced by ", so that JSON needs no escapes in C.
void write_json(const char *name, const char *text);

// Reads the single level that `name`, relative to the test's directory, selects. `legend` is the legend text,
// or nullptr.
cc_level *read_level(const char *name, const char *legend);

// Like read_level, for a file that must be rejected. Returns the error message.
char *read_level_error(const char *name, const char *legend);

// Returns the lines of the [legend] section that the error `message` suggests.
char *get_suggested_legend(const char *message);

// Returns the level's glyphs, with ' ' between rows and '?' for a tile without an ASCII glyph.
char *format_glyphs(const cc_level *level);

int get_pixel_kinds(const cc_level *level, int x, int y);

// Returns the bounding box of the solid pixels as "left,top right,bottom", with exclusive right and bottom.
char *format_solid_bounds(const cc_level *level);

// Returns the level's notes, one per line.
char *join_notes(const cc_level *level);

#define assert_equal_text(actual, expected)                                                                  \
    do {                                                                                                     \
        const char *actual_text = (actual);                                                                  \
        cr_assert_str_eq(actual_text, expected, "'%s', not '%s'", actual_text, expected);                    \
    } while (0)

#define assert_glyphs(level, expected) assert_equal_text(format_glyphs(level), expected)
