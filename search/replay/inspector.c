// Collects the cell views around the body on one frame of a script.
#include "search/replay/inspector.h"

#include "search/replay/script_runner.h"
#include "sim/process/isolated.h"

enum { MARGIN_CELLS = 2, EIGHTHS = 8 };

// Writes to `text` the solid heights of columns 2 to 5 of the 8 in `tile`, as digits in eighths of the cell.
static void write_heights(const cc_level *level, const cc_tile *tile, char *text) {
    for (int32_t column = 2; column < 6; column++) {
        const int32_t x = (2 * column + 1) * level->tile_w / (2 * EIGHTHS);
        int32_t top = 0;
        while (top < level->tile_h && !(tile->pixels[top * level->tile_w + x] & CC_SOLID))
            top++;
        *text++ = (char)('0' + ((level->tile_h - top) * EIGHTHS + level->tile_h - 1) / level->tile_h);
    }
}

static cc_cell_view get_default_view(const cc_simulation *simulation, int32_t col, int32_t row) {
    const cc_tile *tile = cc_live_map_get_tile(&simulation->oracle.cells, col, row);
    const cc_stored_map *map = &simulation->rule->instance.map;
    cc_cell_view view = {.border = tile->full & CC_SOLID    ? CC_BORDER_SOLID
                                   : tile->kinds & CC_SOLID ? CC_BORDER_SLOPE
                                   : tile->kinds            ? CC_BORDER_SPECIAL
                                                            : CC_BORDER_NONE};
    if (view.border == CC_BORDER_SLOPE)
        write_heights(simulation->oracle.terrain.pixels.level, tile, view.text);
    else if (map->layout.cells)
        g_snprintf(view.text, sizeof view.text, "%02X", cc_stored_map_get_cell(map, col, row));
    else
        view.text[0] = tile->glyph < 128 ? (char)tile->glyph : '?';
    return view;
}

cc_cell_view cc_inspect_cell(const cc_simulation *simulation, int32_t col, int32_t row) {
    cc_cell_view view = get_default_view(simulation, col, row);
    if (simulation->rule->mover->inspect)
        simulation->rule->mover->inspect(col, row, &view);
    if ((uint32_t)view.border > CC_BORDER_SLOPE)
        view.border = CC_BORDER_SPECIAL;
    view.text[sizeof view.text - 1] = 0;
    for (char *c = view.text; *c; c++)
        *c = g_ascii_isprint(*c) ? *c : '?';
    return view;
}

// Adds MARGIN_CELLS to each side of the cell span from `*from` to `*to`, limits the span to `max_length`
// around its centre, and clamps it to [0, `size`).
static void expand_span(int32_t *from, int32_t *to, int32_t max_length, int32_t size) {
    const int32_t length = MIN(*to - *from + 2 * MARGIN_CELLS, max_length);
    const int32_t first = (*from + *to - length) / 2;
    *from = MAX(first, 0);
    *to = MIN(first + length, size);
}

static void inspect_around_body(const cc_simulation *simulation, cc_inspection *inspection) {
    const cc_pixels *pixels = &simulation->oracle.terrain.pixels;
    const cc_body_rect body = simulation->pose->rect;
    const cc_rect inside = cc_rect_intersect(body.box, (cc_rect){0, 0, pixels->width, pixels->height});
    const int32_t x = CLAMP(body.foot_x, 0, pixels->width - 1);
    const int32_t y = CLAMP(body.box.bottom - 1, 0, pixels->height - 1);
    cc_rect cells =
        cc_pixels_get_cell_range(pixels, cc_rect_is_empty(inside) ? (cc_rect){x, y, x + 1, y + 1} : inside);
    const cc_rect body_cells = cc_rect_is_empty(inside) ? (cc_rect){} : cells;
    *inspection = (cc_inspection){.frame = simulation->frames, .x = body.foot_x, .y = body.box.bottom};
    g_strlcpy(inspection->label, simulation->body.label ? simulation->body.label : "",
              sizeof inspection->label);
    expand_span(&cells.left, &cells.right, CC_INSPECTED_COLS, pixels->level->cols);
    expand_span(&cells.top, &cells.bottom, CC_INSPECTED_ROWS, pixels->level->rows);
    for (int32_t row = cells.top; row < cells.bottom; row++)
        for (int32_t col = cells.left; col < cells.right; col++)
            inspection->cells[row - cells.top][col - cells.left] = (cc_inspected_cell){
                col, row, cc_inspect_cell(simulation, col, row),
                !cc_rect_is_empty(cc_rect_intersect(body_cells, (cc_rect){col, row, col + 1, row + 1}))};
    inspection->range = cells; // set last, so that a fault in the rule's `inspect` leaves `range` empty
}

typedef struct inspection_result {
    uint32_t frame; // the frame to inspect
    cc_inspection inspection;
    cc_case_outcome outcome;
} inspection_result;

static void on_frame(void *context, const cc_simulation *simulation, cc_properties) {
    inspection_result *result = context;
    if (simulation->frames == result->frame)
        inspect_around_body(simulation, &result->inspection);
}

static bool inspect_in_worker(const void *arguments, void *result, cc_arena *, GError **error) {
    cc_script_job job = *(const cc_script_job *)arguments;
    inspection_result *output = job.context = result;
    output->frame = job.script->frame_count;
    return cc_script_run(&job, &output->outcome, error);
}

bool cc_inspect_frame(cc_rule *rule, const cc_level *level, const cc_script *script, uint32_t frame,
                      cc_inspection *inspection, GError **error) {
    if (frame > script->frame_count)
        return cc_fail(error, "there is no frame %u; the script's frames go from 0, the start, to %u", frame,
                       script->frame_count);
    const cc_script prefix = {script->buttons, frame, nullptr, 0};
    const cc_script_job job = {rule, level, &prefix, .skips_details = true, .on_frame = on_frame};
    g_autofree inspection_result *result = g_new(inspection_result, 1);
    g_autofree char *termination = nullptr;
    if (!cc_rule_check_level(rule, level, error) ||
        !cc_run_isolated(
            &(cc_isolated_call){inspect_in_worker, &job, result, sizeof *result, .termination = &termination},
            error) ||
        !cc_rule_check_integrity(rule, error) ||
        !cc_case_outcome_check_accepted(&result->outcome, rule, level, error))
        return false;
    *inspection = result->inspection;
    return !cc_rect_is_empty(inspection->range) ||
           cc_fail(
               error,
               "there is nothing to inspect on frame %u: the run ends on frame %u; omit --inspect to see why",
               frame, result->outcome.step_count);
}
