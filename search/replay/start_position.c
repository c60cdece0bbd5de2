// Adjusts the start position of an imported level to a rule's body.
#include "search/replay/start_position.h"

#include "oracles/terrain.h"
#include "search/replay/body_probe.h"

enum {
    MARKER_TOLERANCE_PX = 2, // allowed placement error of a start marker
    MAX_MOVE_PX = 256,       // maximum Manhattan distance by which the start is moved
    MAX_BODY_PX = 1024,
};

typedef struct start_fitter {
    cc_rule *rule;
    cc_level *level;
    cc_terrain terrain;
    cc_body_rect body; // the body's rectangle, with the foot at (0, 0)
    bool grounded;     // whether the rule reports the body as grounded after `load`

} start_fitter;

// Measures the rule's body into `self->body`. Keeps the default body if the rule rejects the level or fails
// on it; a later run reports that failure.
static bool measure_body(start_fitter *self, GError **error) {
    cc_body_probe probe = {};
    if (cc_rule_check_level(self->rule, self->level, nullptr) &&
        !cc_probe_body_isolated(self->rule, self->level, &probe, error))
        return false;
    const cc_body_rect body = cc_body_rect_translate(probe.rect, -probe.rect.foot_x, -probe.rect.box.bottom);
    if (probe.is_observed && body.box.right - body.box.left <= MAX_BODY_PX && -body.box.top <= MAX_BODY_PX) {
        self->body = body;
        self->grounded = probe.is_grounded && !self->rule->contract.top_down;
    }
    return true;
}

static bool contains_foot(const start_fitter *self, int32_t x, int32_t y) {
    return cc_pixels_contains_rect(&self->terrain.pixels, (cc_rect){x, y - 1, x + 1, y});
}

static bool is_free(const start_fitter *self, int32_t x, int32_t y) {
    return contains_foot(self, x, y) &&
           !cc_terrain_check_overlap(&self->terrain, cc_body_rect_translate(self->body, x, y));
}

// Moves `*y` down to a surface within `max_px`. Returns false if there is none, or the body is blocked.
static bool drop_to_surface(const start_fitter *self, int32_t x, int32_t *y, int32_t max_px) {
    for (int32_t below = *y; below <= *y + max_px && is_free(self, x, below); below++) {
        if (cc_terrain_is_supported(&self->terrain, cc_body_rect_translate(self->body, x, below), true)) {
            *y = below;
            return true;
        }
    }
    return false;
}

// The rectangle that the body must overlap: the marker or, if its centre is solid, only its centre.
static cc_rect get_marker_rect(const start_fitter *self) {
    const cc_provenance *provenance = cc_level_get_provenance(self->level);
    const int32_t x = self->level->start_x;
    const int32_t y = self->level->start_y;
    const cc_rect middle = {x, y - provenance->marker_h / 2 - 1, x + 1, y - provenance->marker_h / 2};
    const cc_rect full = {x - provenance->marker_w / 2, y - provenance->marker_h,
                          x + provenance->marker_w / 2, y};
    const bool is_embedded = cc_pixels_has_kind(&self->terrain.pixels, middle, CC_SOLID);
    return cc_rect_union(cc_rect_expand(middle, MARKER_TOLERANCE_PX, MARKER_TOLERANCE_PX),
                         is_embedded ? middle : full);
}

// Moves (`*x`, `*y`) to the nearest free position that overlaps the marker. On a tie, selects the highest
// position.
static bool find_free_position(const start_fitter *self, int32_t *x, int32_t *y) {
    const cc_rect marker = get_marker_rect(self);
    for (int32_t distance = 0; distance <= MAX_MOVE_PX; distance++) {
        for (int32_t step = 0; step <= 4 * distance + 1; step++) {
            const int32_t dy = step / 2 - distance;
            const int32_t dx = (distance - abs(dy)) * (step % 2 ? -1 : 1);
            const cc_rect box = cc_rect_translate(self->body.box, *x + dx, *y + dy);
            if (!cc_rect_is_empty(cc_rect_intersect(box, marker)) && is_free(self, *x + dx, *y + dy)) {
                *x += dx;
                *y += dy;
                return true;
            }
        }
    }
    return false;
}

static void fit_marked_start(start_fitter *self) {
    cc_level *level = self->level;
    int32_t x = level->start_x;
    int32_t y = level->start_y;
    if (!find_free_position(self, &x, &y))
        return;
    const bool freed = x != level->start_x || y != level->start_y;
    if (self->grounded)
        drop_to_surface(self, x, &y, cc_level_get_height_px(level));
    if (x != level->start_x || y != level->start_y)
        cc_level_add_note(level, "the foot was moved from %d,%d to %d,%d, where the body %s", level->start_x,
                          level->start_y, x, y, freed ? "fits" : "stands");
    level->start_x = x;
    level->start_y = y;
}

typedef struct position {
    int32_t x, y;
} position;

// Sets `*found` to a start position in cell (`col`, `row`) at which the body touches no hazard or goal. With
// `standing`, the position must be on a surface. Returns false if there is none.
static bool find_start_in_cell(const start_fitter *self, int32_t col, int32_t row, bool standing,
                               position *found) {
    const cc_level *level = self->level;
    const uint32_t floor = CC_SOLID | CC_ONE_WAY;
    if (standing && (row + 1 == level->rows || !(cc_tile_at(level, col, row + 1)->kinds & floor)))
        return false;
    *found = (position){col * level->tile_w + level->tile_w / 2, (row + 1) * level->tile_h};
    return (standing ? drop_to_surface(self, found->x, &found->y, level->tile_h - 1)
                     : is_free(self, found->x, found->y)) &&
           !cc_pixels_has_kind(&self->terrain.pixels,
                               cc_rect_expand(cc_rect_translate(self->body.box, found->x, found->y), 0, 1),
                               CC_HAZARD | CC_GOAL);
}

// Flood-fills the open cells connected to cell `first`. Returns the number of filled cells that have a start
// position, and sets `leftmost` to the leftmost such position (the lowest on a tie).
static int32_t scan_region(const start_fitter *self, int32_t first, bool standing, bool *visited,
                           position *leftmost) {
    const cc_level *level = self->level;
    g_autoptr(GArray) queue = g_array_new(false, false, sizeof(int32_t));
    g_array_append_val(queue, first);
    visited[first] = true;
    int32_t position_count = 0;
    for (uint32_t next = 0; next < queue->len; next++) {
        const int32_t col = g_array_index(queue, int32_t, next) % level->cols;
        const int32_t row = g_array_index(queue, int32_t, next) / level->cols;
        position found;
        if (find_start_in_cell(self, col, row, standing, &found) &&
            (!position_count++ || found.x < leftmost->x || (found.x == leftmost->x && found.y > leftmost->y)))
            *leftmost = found;
        const position neighbours[] = {{col - 1, row}, {col + 1, row}, {col, row - 1}, {col, row + 1}};
        for (const position *neighbour = neighbours; neighbour < neighbours + G_N_ELEMENTS(neighbours);
             neighbour++) {
            const int32_t cell = neighbour->y * level->cols + neighbour->x;
            if ((uint32_t)neighbour->x >= (uint32_t)level->cols ||
                (uint32_t)neighbour->y >= (uint32_t)level->rows || visited[cell] ||
                cc_tile_at(level, neighbour->x, neighbour->y)->full & CC_SOLID)
                continue;
            visited[cell] = true;
            g_array_append_val(queue, cell);
        }
    }
    return position_count;
}

static bool choose_start_in_regions(start_fitter *self, bool standing) {
    cc_level *level = self->level;
    g_autofree bool *visited = g_new0(bool, (size_t)level->cols *(size_t)level->rows);
    int32_t max_count = 0;
    for (int32_t cell = 0; cell < level->cols * level->rows; cell++) {
        position leftmost = {0, 0};
        if (visited[cell] || level->tiles[level->cells[cell]].full & CC_SOLID)
            continue;
        const int32_t position_count = scan_region(self, cell, standing, visited, &leftmost);
        if (position_count > max_count) {
            max_count = position_count;
            level->start_x = leftmost.x;
            level->start_y = leftmost.y;
        }
    }
    return max_count > 0;
}

static bool choose_start(start_fitter *self) {
    self->level->has_start = (!self->rule->contract.top_down && choose_start_in_regions(self, true)) ||
                             choose_start_in_regions(self, false);
    return self->level->has_start;
}

bool cc_fit_start(const cc_rule *rule, cc_level *level, GError **error) {
    if (!rule || !rule->mover || !cc_level_get_provenance(level)->start_is_adjustable)
        return true;
    // The cast is safe because only a worker modifies the rule. The body is one pixel until it is measured.
    start_fitter self = {(cc_rule *)rule, level, {.contract = &rule->contract}, .body = {{0, -1, 1, 0}, 0}};
    cc_pixels_init(&self.terrain.pixels, level, rule->contract.edges);
    const bool has_marker = level->has_start;
    if (has_marker ? !contains_foot(&self, level->start_x, level->start_y) : !choose_start(&self))
        return true;
    if (!measure_body(&self, error))
        return false;
    if (has_marker)
        fit_marked_start(&self);
    else if (choose_start(&self))
        cc_level_add_note(
            level,
            "it marks no start, so the foot was put at %d,%d, at the left of its largest open region; "
            "--start X,Y chooses another",
            level->start_x, level->start_y);
    return true;
}
