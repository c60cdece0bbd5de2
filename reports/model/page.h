// The data that the HTML report embeds. reports/web/data.js declares the same types for the page's scripts.
#pragma once

#include "reports/model/finding.h"

/// A level in the form that the page draws.
typedef struct cc_page_level {
    int32_t cols, rows, tile_w, tile_h;
    int32_t start_x, start_y;
    CC_LIST(uint32_t) glyphs; // glyph of each tile, indexed by tile id
    CC_LIST(int32_t) pixels;  // the kinds of the `tile_w * tile_h` pixels of each tile, in tile id order
    CC_LIST(int32_t) cells;   // tile ids, row by row
} cc_page_level;

typedef struct cc_page_finding {
    cc_finding *finding; // a copy of the finding without its level and input text
    char *subject;
    char *script, *queries;      // the input text, if the page shows it; at most one is set
    cc_optional_int level_index; // index of the finding's level in cc_page.levels
} cc_page_finding;

/// The result of running gnuplot on a plot. Exactly one of `svg` and `error` is set.
typedef struct cc_plot_image {
    char *script_path; // path of the gnuplot script, relative to the output directory
    char *svg, *error;
} cc_plot_image;

typedef struct cc_page_check {
    cc_check *check; // a copy of the check without its heat map's level text
    char *subject, *coverage_text;
    char *section;                      // the terminal text that is specific to the search; may be empty
    cc_optional_int level_index;        // index of the heat map's level in cc_page.levels
    CC_LIST(cc_plot_image) plot_images; // one image for each of `check->plots`
} cc_page_check;

typedef struct cc_page_property {
    cc_property property;
    char *summary;
} cc_page_property;

typedef struct cc_page {
    char *version;
    char *verdict, *verdict_text;
    cc_string_map rule_verdicts;
    char *quoted_directory;               // the output directory, as a shell argument
    CC_LIST(cc_page_property) properties; // indexed by cc_property
    CC_LIST(cc_page_finding) findings;
    CC_LIST(cc_page_check) checks;
    CC_LIST(cc_page_level) levels; // each distinct level once
} cc_page;

extern const cc_schema cc_page_schema;

[[nodiscard]] cc_page_level cc_page_level_make(const cc_level *level);

void cc_page_clear(cc_page *page);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cc_page, cc_page_clear)
