// Lays out the inspected cells as text.
#include "reports/views/inspection_view.h"

#include <string.h>

static const struct {
    char symbol;
    cc_text_style style;
} borders[] = {
    [CC_BORDER_NONE] = {' ', CC_STYLE_PLAIN},
    [CC_BORDER_SOLID] = {'#', CC_STYLE_PLAIN},
    [CC_BORDER_SPECIAL] = {'*', CC_STYLE_WARNING},
    [CC_BORDER_SLOPE] = {'/', CC_STYLE_SUCCESS},
};

static const cc_cell_view *get_view(const cc_inspection *inspection, int32_t col, int32_t row) {
    return &cc_inspection_get_cell(inspection, col, row)->view;
}

static int32_t get_max_text_width(const cc_inspection *inspection) {
    size_t width = 2;
    for (int32_t row = inspection->range.top; row < inspection->range.bottom; row++)
        for (int32_t col = inspection->range.left; col < inspection->range.right; col++)
            width = MAX(width, strlen(get_view(inspection, col, row)->text));
    return (int32_t)width;
}

static void print_borders(cc_console *console, const cc_inspection *inspection, int32_t row, int32_t width) {
    cc_console_write(console, CC_STYLE_PLAIN, "%5s", "");
    for (int32_t col = inspection->range.left; col < inspection->range.right; col++) {
        const cc_border border = get_view(inspection, col, row)->border;
        g_autofree char *edge = g_strnfill((gsize)width + 4, borders[border].symbol);
        cc_console_write(console, borders[border].style, " %s", edge);
    }
    cc_console_end_line(console);
}

static void print_texts(cc_console *console, const cc_inspection *inspection, int32_t row, int32_t width) {
    cc_console_write(console, CC_STYLE_DIM, "%5d", row);
    for (int32_t col = inspection->range.left; col < inspection->range.right; col++) {
        const cc_cell_view *view = get_view(inspection, col, row);
        const bool holds_body = cc_inspection_get_cell(inspection, col, row)->holds_body;
        cc_console_write(console, borders[view->border].style, " %c", borders[view->border].symbol);
        cc_console_write(console, holds_body ? CC_STYLE_BOLD : CC_STYLE_PLAIN,
                         holds_body ? "[%-*s]" : " %-*s ", width, view->text);
        cc_console_write(console, borders[view->border].style, "%c", borders[view->border].symbol);
    }
    cc_console_end_line(console);
}

void cc_inspection_print(cc_console *console, const cc_inspection *inspection) {
    cc_console_write(console, CC_STYLE_BOLD, "Frame %u", inspection->frame);
    if (inspection->frame)
        cc_console_write(console, CC_STYLE_PLAIN, " (row %u of --trace)", inspection->frame - 1);
    cc_console_write_line(console, CC_STYLE_PLAIN, ": the foot is at (%d, %d)%s%s", inspection->x,
                          inspection->y, *inspection->label ? ", " : "", inspection->label);
    cc_console_end_line(console);
    const int32_t width = get_max_text_width(inspection);
    cc_console_write(console, CC_STYLE_PLAIN, "%8s", "");
    for (int32_t col = inspection->range.left; col < inspection->range.right; col++)
        cc_console_write(console, CC_STYLE_DIM, "%-*d", width + 5, col);
    cc_console_end_line(console);
    for (int32_t row = inspection->range.top; row < inspection->range.bottom; row++) {
        print_borders(console, inspection, row, width);
        print_texts(console, inspection, row, width);
        print_borders(console, inspection, row, width);
    }
    cc_console_end_line(console);
    cc_console_write_line(console, CC_STYLE_DIM, "# solid   * special   / slope   [ ] holds the body");
}
