// Writes a proof's section of the terminal output, including its tile patterns.
#include "reports/views/proof_view.h"

#include "reports/model/proof.h"
#include "reports/views/format.h"

constexpr int32_t LABEL_WIDTH = 9;

static void write_label(cc_console *console, const char *label, bool is_foot, bool is_last) {
    const int32_t padding = is_last ? 0 : MAX(LABEL_WIDTH - (int32_t)g_utf8_strlen(label, -1), 0);
    if (is_foot)
        cc_console_write(console, CC_STYLE_BOLD, "[%s]%*s", label, padding, "");
    else
        cc_console_write(console, CC_STYLE_PLAIN, " %s%*s", label, is_last ? 0 : padding + 1, "");
}

static void write_pattern(cc_console *console, const cc_pattern *pattern, const char *all_glyphs) {
    cc_pattern_figure figure = cc_pattern_make_figure(pattern, all_glyphs, "");
    for (size_t row = 0; row < figure.rows.count; row++) {
        const cc_string_list *labels = &figure.rows.items[row];
        cc_console_write(console, CC_STYLE_PLAIN, "     ");
        for (size_t col = 0; col < labels->count; col++)
            write_label(console, labels->items[col],
                        col == (size_t)figure.foot.col && row == (size_t)figure.foot.row,
                        col + 1 == labels->count);
        cc_console_end_line(console);
    }
    cc_value_clear(&cc_pattern_figure_schema, &figure);
}

static void write_faults(cc_console *console, const cc_proof_details *proof) {
    if (proof->faults.count)
        cc_console_write_line(
            console, CC_STYLE_DIM,
            "  the most general pattern of each fault; each cell lists its possible tiles, and "
            "[ ] is the foot's cell before the step:");
    CC_FOR_EACH (fault, &proof->faults) {
        g_autoptr(GString) count = g_string_new(nullptr);
        cc_append_count(count, fault->pattern_count, "pattern");
        cc_console_write(console, CC_STYLE_ERROR, "    %s", cc_property_get_name(fault->property));
        cc_console_write_line(console, CC_STYLE_DIM, "  %s (%s)", fault->signature, count->str);
        write_pattern(console, fault->most_general, proof->room.glyphs);
    }
}

static void write_worst_frame(cc_console *console, const cc_worst_frame *worst) {
    g_autoptr(GString) cycles = g_string_new(nullptr);
    cc_append_count(cycles, worst->cycles, "cycle");
    if (!worst->is_confirmed)
        cc_console_write_line(console, CC_STYLE_BOLD,
                              "  worst frame: at most %s; no run was found that reaches this bound",
                              cycles->str);
    else if (worst->script_path && worst->level_path)
        cc_console_write_line(console, CC_STYLE_BOLD, "  worst frame: %s, the last of %s on %s", cycles->str,
                              worst->script_path, worst->level_path);
    else
        cc_console_write_line(console, CC_STYLE_BOLD, "  worst frame: %s", cycles->str);
}

void cc_proof_write_section(cc_console *console, const cc_check *check) {
    const cc_proof_details *proof = check->proof;
    if (!proof)
        return;
    const cc_proof_room *room = &proof->room;
    const cc_size_range *sizes = proof->sizes;
    g_autofree char *size_text =
        sizes && (sizes->min_cols < sizes->max_cols || sizes->min_rows < sizes->max_rows)
            ? g_strdup_printf("every size from %d by %d to %d by %d", sizes->min_cols, sizes->min_rows,
                              sizes->max_cols, sizes->max_rows)
            : g_strdup_printf("%d by %d", room->cols, room->rows);
    cc_console_write_line(console, CC_STYLE_PLAIN, "  every map of %s cells of %d by %d pixels, made of %s%s",
                          size_text, room->tile_w, room->tile_h, room->glyphs,
                          proof->is_partial ? ", from this shard's starts" : "");
    if (proof->proved) {
        g_autofree char *proved = cc_format_properties(proof->proved);
        cc_console_write_line(console, CC_STYLE_SUCCESS, "  proved: %s", proved);
    }
    if (proof->worst_frame)
        write_worst_frame(console, proof->worst_frame);
    CC_FOR_EACH (alarm, &proof->unconfirmed)
        cc_console_write_line(console, CC_STYLE_WARNING,
                              "  unconfirmed: %s (%s); no counterexample was found",
                              cc_property_get_name(alarm->property), alarm->signature);
    write_faults(console, proof);
}
