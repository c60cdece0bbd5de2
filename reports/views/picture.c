// Draws the last steps of a finding on a canvas: a mover in its level, or the boxes of a partitioner.
#include "reports/views/picture.h"

#include "reports/model/scene.h"
#include "reports/views/canvas.h"
#include "reports/views/finding_text.h"
#include "reports/views/tmx.h"
#include "sim/process/workers.h"

#include <math.h>

// The layout, in canvas pixels. Captions are above and below the viewport.
constexpr int32_t MARGIN = 12;
constexpr int32_t VIEWPORT_TOP = 80;
constexpr int32_t VIEWPORT_BOTTOM = CC_CANVAS_H - 48;
constexpr size_t LINE_CHARACTERS = (CC_CANVAS_W - 2 * MARGIN) / CC_CHARACTER_W;
constexpr double MAX_SCALE = 12;

// The maximum number of steps in an animation, and the display time of each step in milliseconds.
constexpr size_t MAX_FRAMES = 45;
constexpr size_t MAX_OPERATIONS = 20;
constexpr int32_t FRAME_MS = 50;
constexpr int32_t OPERATION_MS = 700;
constexpr int32_t FAILURE_MS = 2500;

typedef struct camera {
    double x, y;  // the world position at the center of the viewport
    double scale; // canvas pixels per world pixel
} camera;

static camera fit_camera(double left, double top, double right, double bottom) {
    const double fit = MIN(CC_CANVAS_W / (right - left), (VIEWPORT_BOTTOM - VIEWPORT_TOP) / (bottom - top));
    return (camera){(left + right) / 2, (top + bottom) / 2, fit < 1 ? fit : MIN(floor(fit), MAX_SCALE)};
}

static int32_t convert_to_canvas_coordinate(double offset, double center) {
    return (int32_t)floor(CLAMP(offset + center, -1e5, 1e5));
}

static cc_rect project_box(const camera *view, double x, double y, double w, double h) {
    const double center_x = CC_CANVAS_W / 2.0;
    const double center_y = (VIEWPORT_TOP + VIEWPORT_BOTTOM) / 2.0;
    const int32_t left = convert_to_canvas_coordinate((x - view->x) * view->scale, center_x);
    const int32_t top = convert_to_canvas_coordinate((y - view->y) * view->scale, center_y);
    return (cc_rect){left, top,
                     MAX(left + 1, convert_to_canvas_coordinate((x + w - view->x) * view->scale, center_x)),
                     MAX(top + 1, convert_to_canvas_coordinate((y + h - view->y) * view->scale, center_y))};
}

static cc_rect project_rect(const camera *view, cc_rect rect) {
    return project_box(view, rect.left, rect.top, (double)rect.right - rect.left,
                       (double)rect.bottom - rect.top);
}

static void draw_grid(cc_canvas *canvas, const camera *view, double cell_w, double cell_h) {
    if (MIN(cell_w, cell_h) * view->scale < 6)
        return;
    for (int32_t i = -CC_CANVAS_W / 10; i <= CC_CANVAS_W / 10; i++) {
        const cc_rect corner = project_box(view, (floor(view->x / cell_w) + i) * cell_w,
                                           (floor(view->y / cell_h) + i) * cell_h, 0, 0);
        cc_canvas_fill_rect(canvas, (cc_rect){corner.left, 0, corner.right, CC_CANVAS_H}, CC_COLOR_GRID);
        cc_canvas_fill_rect(canvas, (cc_rect){0, corner.top, CC_CANVAS_W, corner.bottom}, CC_COLOR_GRID);
    }
}

// Clears `canvas` outside the viewport. Draws the sentence of `finding` above the viewport, and
// `position_text` and `legend` below it.
static void draw_captions(cc_canvas *canvas, const cc_finding *finding, const char *position_text,
                          bool is_failing, const char *legend) {
    cc_canvas_fill_rect(canvas, (cc_rect){0, 0, CC_CANVAS_W, VIEWPORT_TOP}, CC_COLOR_BACKGROUND);
    cc_canvas_fill_rect(canvas, (cc_rect){0, VIEWPORT_BOTTOM, CC_CANVAS_W, CC_CANVAS_H}, CC_COLOR_BACKGROUND);
    cc_canvas_draw_outline(canvas, (cc_rect){-1, VIEWPORT_TOP, CC_CANVAS_W + 1, VIEWPORT_BOTTOM}, 1,
                           CC_COLOR_MUTED);
    const char *property = cc_property_get_name(finding->alarm.property);
    g_autofree char *subject = cc_format_finding_subject(finding);
    cc_canvas_draw_text(canvas, MARGIN, 6, property, CC_COLOR_VIOLATION);
    cc_canvas_draw_text(canvas, MARGIN + ((int32_t)strlen(property) + 2) * CC_CHARACTER_W, 6, subject,
                        CC_COLOR_MUTED);
    const char *rest = finding->sentence;
    for (int32_t y = 8 + CC_CHARACTER_H; *rest && y + CC_CHARACTER_H < VIEWPORT_TOP; y += CC_CHARACTER_H) {
        const char *line_break =
            strlen(rest) > LINE_CHARACTERS ? g_strrstr_len(rest, LINE_CHARACTERS + 1, " ") : nullptr;
        g_autofree char *line = g_strndup(rest, line_break ? (size_t)(line_break - rest) : LINE_CHARACTERS);
        cc_canvas_draw_text(canvas, MARGIN, y, line, CC_COLOR_TEXT);
        rest += strlen(line) + (line_break != nullptr);
    }
    g_autofree char *status = g_strconcat(is_failing ? "FAILS  " : "", position_text, nullptr);
    cc_canvas_draw_text(canvas, MARGIN, VIEWPORT_BOTTOM + 6, status,
                        is_failing ? CC_COLOR_VIOLATION : CC_COLOR_TEXT);
    cc_canvas_draw_text(canvas, MARGIN, VIEWPORT_BOTTOM + 8 + CC_CHARACTER_H, legend, CC_COLOR_MUTED);
}

static void draw_cell(cc_canvas *canvas, const camera *view, const cc_level *level, const cc_tile *tile,
                      int32_t col, int32_t row) {
    for (int32_t i = 0; tile->kinds && i < level->tile_w * level->tile_h; i++) {
        const int32_t x = col * level->tile_w + i % level->tile_w;
        const int32_t y = row * level->tile_h + i / level->tile_w;
        const cc_color color = cc_get_pixel_color(tile->pixels[i], x, y);
        if (color != CC_COLOR_BACKGROUND)
            cc_canvas_fill_rect(canvas, project_box(view, x, y, 1, 1), color);
    }
}

static void draw_level(cc_canvas *canvas, const camera *view, const cc_scene *scene, size_t index) {
    const cc_level *level = scene->level;
    cc_canvas_fill_rect(canvas, (cc_rect){0, 0, CC_CANVAS_W, CC_CANVAS_H}, CC_COLOR_OUTSIDE);
    cc_canvas_fill_rect(canvas,
                        project_box(view, 0, 0, cc_level_get_width_px(level), cc_level_get_height_px(level)),
                        CC_COLOR_BACKGROUND);
    draw_grid(canvas, view, level->tile_w, level->tile_h);
    const int32_t radius_px = (int32_t)(CC_CANVAS_W / view->scale / 2) + 1;
    const int32_t x = (int32_t)view->x;
    const int32_t y = (int32_t)view->y;
    for (int32_t row = MAX(0, (y - radius_px) / level->tile_h);
         row < MIN(level->rows, (y + radius_px) / level->tile_h + 1); row++)
        for (int32_t col = MAX(0, (x - radius_px) / level->tile_w);
             col < MIN(level->cols, (x + radius_px) / level->tile_w + 1); col++)
            draw_cell(canvas, view, level, cc_scene_get_tile(scene, index, col, row), col, row);
}

static void draw_marks(cc_canvas *canvas, const camera *view, const cc_scene *scene, size_t index,
                       cc_mark_kind kind) {
    for (const cc_annotation *mark = scene->marks; mark < scene->marks + scene->mark_count; mark++) {
        if (!cc_mark_matches(scene, mark, kind, index))
            continue;
        const cc_rect rect = project_rect(view, mark->rect);
        const bool is_tiny =
            mark->rect.right - mark->rect.left <= 2 && mark->rect.bottom - mark->rect.top <= 2;
        if (kind == CC_MARK_OFFENDING && is_tiny)
            cc_canvas_draw_outline(canvas, cc_rect_expand(rect, 8, 8), 2, CC_COLOR_VIOLATION);
        if (kind == CC_MARK_SOLID || kind == CC_MARK_OFFENDING)
            cc_canvas_fill_rect(canvas, rect,
                                kind == CC_MARK_SOLID ? CC_COLOR_WALL_PATTERN : CC_COLOR_VIOLATION);
        else
            cc_canvas_draw_outline(canvas, rect, kind == CC_MARK_READ ? 1 : 2,
                                   kind == CC_MARK_READ ? CC_COLOR_READ : CC_COLOR_VIOLATION);
    }
}

static void draw_body(cc_canvas *canvas, const camera *view, const cc_scene *scene, size_t index) {
    const cc_frame *frame = &scene->frames[index];
    for (const cc_frame *step = scene->frames + 1; step <= frame; step++) {
        const cc_rect from = project_box(view, step[-1].foot_x + 0.5, step[-1].box.bottom, 0, 0);
        const cc_rect to = project_box(view, step->foot_x + 0.5, step->box.bottom, 0, 0);
        if (!(step->flags & CC_TELEPORTED))
            cc_canvas_draw_line(canvas, from.left, from.top, to.left, to.top, CC_COLOR_BODY);
    }
    const cc_rect box = project_rect(view, frame->box);
    const int32_t surface = project_box(view, 0, frame->surface_y, 0, 0).top;
    for (int32_t x = box.left - 30; frame->surface_y != CC_NO_SURFACE && x < box.right + 30; x += 10)
        cc_canvas_fill_rect(canvas, (cc_rect){x, surface - 1, x + 6, surface + 2}, CC_COLOR_SURFACE);
    cc_canvas_draw_outline(canvas, box, 2, CC_COLOR_BODY);
}

static void draw_frame(cc_canvas *canvas, const cc_scene *scene, size_t index) {
    const cc_frame *frame = &scene->frames[index];
    const cc_rect end = cc_scene_get_last_frame(scene)->box;
    const double margin = MAX(16, 2 * scene->level->tile_h);
    camera view = fit_camera(end.left - margin, end.top - margin, end.right + margin, end.bottom + margin);
    // The camera is centered on the failure, and pans only to keep the body visible.
    const double max_offset_x = CC_CANVAS_W / view.scale / 3;
    const double body_y = frame->box.top / 2.0 + frame->box.bottom / 2.0;
    view.x = round(CLAMP(view.x, frame->foot_x - max_offset_x, frame->foot_x + max_offset_x));
    view.y = round(CLAMP(view.y, body_y - margin / 2, body_y + margin / 2));
    draw_level(canvas, &view, scene, index);
    draw_marks(canvas, &view, scene, index, CC_MARK_SOLID);
    draw_marks(canvas, &view, scene, index, CC_MARK_READ);
    draw_body(canvas, &view, scene, index);
    draw_marks(canvas, &view, scene, index, CC_MARK_OFFENDING);
    draw_marks(canvas, &view, scene, index, CC_MARK_OPEN);
    g_autofree char *buttons = cc_evidence_format_buttons(scene->evidence, frame->buttons);
    g_autofree char *position_text =
        g_strdup_printf("frame %zu  foot (%d, %d)  buttons: %s", scene->first_frame + index, frame->foot_x,
                        frame->box.bottom, buttons);
    draw_captions(canvas, scene->finding, position_text, index + 1 == scene->frame_count,
                  "thick box: body  thin: cell read  dashes: oracle's surface  red: violation");
}

static void animate_mover(cc_canvas *canvas, const cc_scene *scene) {
    for (size_t i = scene->frame_count - MIN(scene->frame_count, MAX_FRAMES); i < scene->frame_count; i++) {
        draw_frame(canvas, scene, i);
        cc_canvas_add_frame(canvas, i + 1 < scene->frame_count ? FRAME_MS : FAILURE_MS);
    }
}

static cc_rect project_evidence_box(const camera *view, const cc_evidence_box *box) {
    return project_box(view, box->x, box->y, box->w, box->h);
}

static size_t count_proxies(const cc_partitioner_evidence *evidence) {
    return evidence->earlier_boxes.count + evidence->boxes.count;
}

// Returns the element at `index` in the concatenation of `earlier_boxes` and `boxes`.
static const cc_proxy_snapshot *get_proxy(const cc_partitioner_evidence *evidence, size_t index) {
    const size_t earlier_count = evidence->earlier_boxes.count;
    return index < earlier_count ? &evidence->earlier_boxes.items[index]
                                 : &evidence->boxes.items[index - earlier_count];
}

static bool is_failing_proxy(const cc_partitioner_evidence *evidence, const cc_proxy_snapshot *proxy) {
    CC_FOR_EACH (id, &evidence->failing_ids)
        if ((uint32_t)*id == proxy->id)
            return true;
    return false;
}

// Returns a camera fitted to the failing proxies of `evidence`, or to all its proxies if none is failing.
static camera fit_camera_to_proxies(const cc_partitioner_evidence *evidence) {
    const double margin = MAX(evidence->cell_w, 1);
    double left = INFINITY;
    double top = INFINITY;
    double right = -INFINITY;
    double bottom = -INFINITY;
    for (size_t i = 0; i < count_proxies(evidence); i++) {
        const cc_proxy_snapshot *proxy = get_proxy(evidence, i);
        if (evidence->failing_ids.count && !is_failing_proxy(evidence, proxy))
            continue;
        left = MIN(left, proxy->box.x - margin);
        top = MIN(top, proxy->box.y - margin);
        right = MAX(right, proxy->box.x + proxy->box.w + margin);
        bottom = MAX(bottom, proxy->box.y + proxy->box.h + margin);
    }
    return isinf(left) ? (camera){.scale = 1} : fit_camera(left, top, right, bottom);
}

// Draws the proxies as they are after the operation numbered `operation`.
static void draw_proxies(cc_canvas *canvas, const cc_partitioner_evidence *evidence, int64_t operation,
                         bool is_failing) {
    const camera view = fit_camera_to_proxies(evidence);
    cc_canvas_fill_rect(canvas, (cc_rect){0, 0, CC_CANVAS_W, CC_CANVAS_H}, CC_COLOR_BACKGROUND);
    draw_grid(canvas, &view, evidence->cell_w, evidence->cell_h);
    for (size_t i = 0; i < count_proxies(evidence); i++) {
        const cc_proxy_snapshot *proxy = get_proxy(evidence, i);
        if (operation < proxy->from || (proxy->until && proxy->until <= operation))
            continue;
        const cc_rect rect = project_evidence_box(&view, &proxy->box);
        const bool is_highlighted = is_failing_proxy(evidence, proxy);
        const cc_color color = is_highlighted ? CC_COLOR_VIOLATION : CC_COLOR_BODY;
        g_autofree char *label = g_strdup_printf("%u%s", proxy->id, proxy->is_removed ? ", removed" : "");
        cc_canvas_draw_outline(canvas, rect, is_highlighted ? 3 : 1, color);
        cc_canvas_draw_text(canvas, rect.left + 5, rect.top + (is_highlighted ? -CC_CHARACTER_H : 4), label,
                            color);
    }
    if (is_failing && evidence->query) {
        const cc_rect rect = project_evidence_box(&view, evidence->query);
        cc_canvas_draw_outline(canvas, rect, 1, CC_COLOR_READ);
        cc_canvas_draw_text(canvas, rect.left + 5, rect.bottom + 2, "query", CC_COLOR_READ);
    }
}

// A finding with no evidence is drawn as one frame that contains only the captions.
static void animate_partitioner(cc_canvas *canvas, const cc_finding *finding) {
    static const cc_partitioner_evidence empty_evidence = {};
    const cc_partitioner_evidence *evidence =
        finding->partitioner_evidence ? finding->partitioner_evidence : &empty_evidence;
    const size_t count = MAX(evidence->operations.count, 1);
    for (size_t i = count - MIN(count, MAX_OPERATIONS); i < count; i++) {
        const int64_t operation = (int64_t)finding->alarm.frames + 1 - (int64_t)(count - i);
        g_autofree char *position_text =
            g_strdup_printf("operation %jd  %s", (intmax_t)operation,
                            i < evidence->operations.count ? evidence->operations.items[i] : "");
        g_autofree char *pool_text = i < evidence->pool.count
                                         ? g_strdup_printf("pool: %ju live entries, %ju expected",
                                                           (uintmax_t)evidence->pool.items[i].live,
                                                           (uintmax_t)evidence->pool.items[i].expected)
                                         : nullptr;
        draw_proxies(canvas, evidence, operation, i + 1 == count);
        draw_captions(canvas, finding, position_text, i + 1 == count, pool_text ? pool_text : "");
        cc_canvas_add_frame(canvas, i + 1 < count ? OPERATION_MS : FAILURE_MS);
    }
}

static bool save_finding_pictures(const cc_finding *finding, const char *directory, GError **error) {
    g_assert(finding->file && finding->sentence);
    g_autoptr(cc_canvas) canvas = cc_canvas_new(error);
    if (!canvas)
        return false;
    g_autoptr(cc_scene) scene = cc_scene_new(finding);
    if (scene)
        animate_mover(canvas, scene);
    else
        animate_partitioner(canvas, finding);
    g_autofree char *name = cc_path_get_stem(finding->file);
    g_autofree char *stem = g_build_filename(directory, name, nullptr);
    g_autofree char *map_path = g_strconcat(stem, ".tmx", nullptr);
    return cc_canvas_save_png_and_gif(canvas, stem, error) && (!scene || cc_save_tmx(scene, map_path, error));
}

bool cc_save_pictures(const cc_results *results, const char *directory, GError **error) {
    for (size_t i = 0; i < results->findings->len && !cc_is_stop_requested(); i++)
        if (!save_finding_pictures(cc_results_get_finding(results, i), directory, error))
            return false;
    return true;
}
