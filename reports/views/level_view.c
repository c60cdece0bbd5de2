// Formats level summaries, glyph maps, pattern matches and stored values.
#include "reports/views/level_view.h"

#include "reports/views/format.h"
#include "sim/import/inventory.h"
#include "sim/import/level_reader.h"

constexpr int32_t MAX_COLS = 240;
constexpr int32_t MAX_ROWS = 130;
constexpr size_t MAX_LISTED_MATCHES = 40;

// Returns the glyph of `tile` if it is ASCII, and otherwise a symbol for the tile's main kind.
static char get_tile_symbol(const cc_tile *tile) {
    if (tile->glyph < 128)
        return (char)tile->glyph;
    if (tile->kinds & CC_SOLID)
        return tile->full & CC_SOLID ? '#' : '+';
    return tile->kinds & CC_ONE_WAY  ? '-'
           : tile->kinds & CC_HAZARD ? '^'
           : tile->kinds & CC_LADDER ? 'H'
                                     : 'G';
}

static void print_map(cc_console *console, const cc_level *level, const cc_pattern_matches *matches) {
    const int32_t cols = MIN(level->cols, MAX_COLS);
    const int32_t rows = MIN(level->rows, MAX_ROWS);
    const bool shows_start = level->has_start && level->start_x >= 0 && level->start_y > 0;
    bool has_shapes = false;
    size_t next_match = 0;
    for (int32_t row = 0; row < rows; row++) {
        char line[MAX_COLS + 1] = {};
        for (int32_t col = 0; col < cols; col++) {
            line[col] = get_tile_symbol(cc_tile_at(level, col, row));
            has_shapes |= cc_tile_at(level, col, row)->glyph >= 128;
        }
        if (shows_start && (level->start_y - 1) / level->tile_h == row &&
            level->start_x / level->tile_w < cols)
            line[level->start_x / level->tile_w] = '@';
        for (; next_match < matches->list.count && matches->list.items[next_match].row == row; next_match++)
            if (matches->list.items[next_match].col < cols)
                line[matches->list.items[next_match].col] = '!';
        cc_console_write_line(console, CC_STYLE_PLAIN, "  %s", line);
    }
    if (has_shapes)
        cc_console_write_line(console, CC_STYLE_DIM,
                              "  + is a cell that is partly solid, - one with part of a platform");
    if (cols < level->cols || rows < level->rows)
        cc_console_write_line(console, CC_STYLE_DIM, "  only the first %d x %d cells are shown", cols, rows);
}

static void print_inventory(cc_console *console, const cc_source_level *source) {
    g_autoptr(GString) text = g_string_new(nullptr);
    cc_inventory_append_layers(text, source);
    g_auto(GStrv) lines = g_strsplit(text->str + 1, "\n", -1);
    for (char **line = lines; *line; line++)
        cc_console_write_line(console, CC_STYLE_DIM, "%s", *line);
}

void cc_level_print(cc_console *console, const cc_level *level, const cc_source_level *source,
                    const cc_level_summary *summary) {
    if (console->text->len)
        cc_console_end_line(console);
    cc_console_write(console, CC_STYLE_BOLD, "%s", summary->name);
    cc_console_write_line(console, CC_STYLE_PLAIN, ": %s, %d x %d cells of %d x %d pixels",
                          summary->format_name, summary->cols, summary->rows, summary->tile_w,
                          summary->tile_h);
    if (source)
        print_inventory(console, source);
    CC_FOR_EACH (note, &summary->notes)
        cc_console_write_line(console, CC_STYLE_PLAIN, "  %s", *note);
    if (level->has_start)
        cc_console_write_line(console, CC_STYLE_PLAIN, "  start: foot at %d,%d", level->start_x,
                              level->start_y);
    else
        cc_console_write_line(console, CC_STYLE_WARNING, "  start: none; %s",
                              source ? "a search chooses one, unless given --start X,Y"
                                     : "add 'start X Y' or an '@'");
    cc_console_write(console, CC_STYLE_PLAIN, "  cells:");
    if (summary->air_cell_count)
        cc_console_write(console, CC_STYLE_PLAIN, " air %jd", (intmax_t)summary->air_cell_count);
    for (int32_t bit = 0; bit < CC_PIXEL_KIND_COUNT; bit++)
        if (summary->cell_counts[bit])
            cc_console_write(console, CC_STYLE_PLAIN, " %s %jd", cc_kind_names[bit],
                             (intmax_t)summary->cell_counts[bit]);
    cc_console_end_line(console);
    if (summary->picture_path)
        cc_console_write_line(console, CC_STYLE_PLAIN, "  picture: %s", summary->picture_path);
    cc_console_end_line(console);
    print_map(console, level, &(cc_pattern_matches){});
}

static void print_matches(cc_console *console, const cc_level *level, const cc_pattern_matches *matches) {
    cc_console_write(console, CC_STYLE_BOLD, "%s", level->name);
    cc_console_write_line(console, CC_STYLE_PLAIN,
                          matches->total_count ? ": ! is a cell from which a foot can fail"
                                               : ": no pattern matches");
    if (matches->total_count)
        print_map(console, level, matches);
    for (size_t i = 0; i < MIN(matches->list.count, MAX_LISTED_MATCHES); i++) {
        const cc_pattern_match *match = &matches->list.items[i];
        cc_console_write(console, CC_STYLE_PLAIN, "  column %d, row %d: ", match->col, match->row);
        cc_console_write(console, CC_STYLE_ERROR, "%s", cc_property_get_name(match->property));
        cc_console_write_line(console, CC_STYLE_DIM, "  %s", match->signature);
    }
    if (matches->total_count > MAX_LISTED_MATCHES)
        cc_console_write_line(console, CC_STYLE_DIM, "  and %ju more; see --json",
                              (uintmax_t)(matches->total_count - MAX_LISTED_MATCHES));
    cc_console_end_line(console);
}

void cc_level_pattern_report_print(cc_console *console, const cc_level_pattern_report *report,
                                   const GPtrArray *levels) {
    for (size_t i = 0; i < report->levels.count; i++)
        print_matches(console, levels->pdata[i], &report->levels.items[i].matches);
    g_autoptr(GString) details = g_string_new(nullptr);
    cc_append_count(details, (int64_t)report->match_count, "mark");
    if (report->inconclusive_reason)
        g_string_append_printf(details, "; %s", report->inconclusive_reason);
    g_autofree char *verdict = g_ascii_strup(cc_verdict_get_name(report->verdict), -1);
    cc_console_write(console,
                     report->verdict == CC_FAIL   ? CC_STYLE_ERROR
                     : report->verdict == CC_PASS ? CC_STYLE_SUCCESS
                                                  : CC_STYLE_WARNING,
                     "%s", verdict);
    cc_console_write_line(console, CC_STYLE_PLAIN, ": %s.", details->str);
}

static void append_values(GString *out, const cc_source_layer *layer) {
    g_auto(GStrv) fields = g_new0(char *, layer->value_count + 1);
    for (uint32_t i = 0; i < layer->value_count; i++)
        fields[i] = g_strdup_printf(layer->is_signed ? "%d" : "%u", layer->values[i].value);
    for (int32_t row = 0; row < layer->rows; row++) {
        for (int32_t col = 0; col < layer->cols; col++) {
            for (const char *c = fields[layer->cells[row * layer->cols + col]]; *c; c++)
                g_string_append_c(out, *c);
            g_string_append_c(out, col + 1 < layer->cols ? ',' : '\n');
        }
    }
}

bool cc_append_layer_csv(GString *out, const cc_level_file *file, int32_t layer_index, GError **error) {
    if (!file->source)
        return cc_fail(error, "%s: a text map stores glyphs, and has no values for --csv", file->path);
    g_autoptr(GPtrArray) sources = cc_level_file_select_sources(file, error);
    if (!sources)
        return false;
    const cc_source_level *source = sources->pdata[0];
    if (sources->len > 1)
        return cc_fail(error, "%s: it has %u levels; choose one, as in --level '%s'", file->path,
                       sources->len, source->name);
    int32_t grid_count = 0;
    for (uint32_t i = 0; i < source->layers->len; i++) {
        const cc_source_layer *layer = cc_source_get_layer(source, i);
        if (layer->type == CC_LAYER_CELLS && grid_count++ == layer_index) {
            append_values(out, layer);
            return true;
        }
    }
    return cc_fail(error, "%s: --layer-index is %d, but it has %d layers of cells, counted from 0",
                   file->path, layer_index, grid_count);
}
