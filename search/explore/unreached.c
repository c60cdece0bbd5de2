// Compares the positions that a search reached with the level's standing positions.
#include "search/explore/unreached.h"

#include "oracles/flood_fill.h"
#include "oracles/terrain.h"

typedef struct region_finder {
    cc_terrain terrain;
    cc_body_rect start;
    const cc_positions *positions;
    cc_flood_fill *fill; // the air connected to the start; nullptr to include all air
    bool needs_support;
    bool *is_missed; // whether each patch was missed, by patch index
} region_finder;

static cc_rect get_neighborhood(const cc_positions *positions, int32_t col, int32_t row) {
    return cc_rect_intersect((cc_rect){col - 1, row - 1, col + 2, row + 2},
                             (cc_rect){0, 0, positions->cols, positions->rows});
}

static bool is_near_reached(const cc_positions *positions, int32_t col, int32_t row) {
    const cc_rect neighborhood = get_neighborhood(positions, col, row);
    for (int32_t y = neighborhood.top; y < neighborhood.bottom; y++)
        for (int32_t x = neighborhood.left; x < neighborhood.right; x++)
            if (cc_positions_count_in_patch(positions, x, y))
                return true;
    return false;
}

static bool has_standing_position(const region_finder *self, int32_t col, int32_t row, bool is_reached) {
    const cc_terrain *terrain = &self->terrain;
    const int32_t x = col * CC_PATCH_PX + CC_PATCH_PX / 2;
    const int32_t top = row * CC_PATCH_PX + 1;
    const cc_body_rect first =
        cc_body_rect_translate(self->start, x - self->start.foot_x, top - self->start.box.bottom);
    const cc_rect below = {first.box.left, top, first.box.right, top + CC_PATCH_PX};
    if (self->needs_support && !cc_pixels_has_kind(&terrain->pixels, below, CC_SOLID | CC_ONE_WAY))
        return false;
    for (int32_t dy = 0; dy < CC_PATCH_PX; dy++) {
        const cc_body_rect rect = cc_body_rect_translate(first, 0, dy);
        if (cc_pixels_contains_rect(&terrain->pixels, rect.box) && !cc_terrain_check_overlap(terrain, rect) &&
            (!self->needs_support || cc_terrain_is_supported(terrain, rect, true)) &&
            (!self->fill || is_reached || cc_flood_fill_contains(self->fill, x, top + dy - 1)))
            return true;
    }
    return false;
}

// Removes the 8-connected component of missed patches that contains `first`, and returns its bounds in
// pixels.
static cc_rect extract_region(const region_finder *self, int32_t first) {
    const int32_t cols = self->positions->cols;
    cc_rect bounds = {INT32_MAX, INT32_MAX, 0, 0};
    g_autoptr(GArray) patches = g_array_new(false, false, sizeof(int32_t));
    g_array_append_val(patches, first);
    for (uint32_t i = 0; i < patches->len; i++) {
        const int32_t col = g_array_index(patches, int32_t, i) % cols;
        const int32_t row = g_array_index(patches, int32_t, i) / cols;
        bounds = cc_rect_union(bounds, (cc_rect){col * CC_PATCH_PX, row * CC_PATCH_PX + 1,
                                                 (col + 1) * CC_PATCH_PX, (row + 1) * CC_PATCH_PX + 1});
        const cc_rect neighborhood = get_neighborhood(self->positions, col, row);
        for (int32_t y = neighborhood.top; y < neighborhood.bottom; y++) {
            for (int32_t patch = y * cols + neighborhood.left; patch < y * cols + neighborhood.right;
                 patch++) {
                if (self->is_missed[patch])
                    g_array_append_val(patches, patch);
                self->is_missed[patch] = false;
            }
        }
    }
    return bounds;
}

static int compare_sizes(const void *first, const void *second) {
    const cc_rect *a = first;
    const cc_rect *b = second;
    return (b->right - b->left + b->bottom - b->top) - (a->right - a->left + a->bottom - a->top);
}

// Fills `self->is_missed`, and returns the number of patches that have a standing position.
static int64_t mark_missed_patches(const region_finder *self, int64_t *missed_count) {
    const cc_positions *positions = self->positions;
    int64_t standing_count = 0;
    for (int32_t row = 0; row < positions->rows; row++) {
        for (int32_t col = 0; col < positions->cols; col++) {
            const bool is_standing =
                has_standing_position(self, col, row, cc_positions_count_in_patch(positions, col, row));
            const bool is_missed = is_standing && !is_near_reached(positions, col, row);
            self->is_missed[row * positions->cols + col] = is_missed;
            standing_count += is_standing;
            *missed_count += is_missed;
        }
    }
    return standing_count;
}

cc_reach_summary cc_measure_reach(const cc_level *level, const cc_rule *rule, cc_body_rect start,
                                  const cc_positions *positions) {
    const int32_t count = positions->cols * positions->rows;
    g_autofree bool *is_missed = g_new(bool, (size_t)count);
    region_finder self = {.terrain.contract = &rule->contract,
                          .start = start,
                          .positions = positions,
                          .needs_support = !rule->contract.top_down,
                          .is_missed = is_missed};
    cc_pixels_init(&self.terrain.pixels, level, rule->contract.edges);
    if (!rule->mover->glyph_at)
        self.fill = cc_flood_fill_new(&self.terrain.pixels, start.foot_x, start.box.bottom - 1);
    int64_t missed_count = 0;
    int64_t standing_count = mark_missed_patches(&self, &missed_count);
    if (!standing_count) {
        self.needs_support = false;
        standing_count = mark_missed_patches(&self, &missed_count);
    }
    g_clear_pointer(&self.fill, cc_flood_fill_free);

    GArray *regions = g_array_new(false, false, sizeof(cc_rect));
    for (int32_t patch = 0; patch < count; patch++) {
        if (is_missed[patch]) {
            const cc_rect rect = extract_region(&self, patch);
            g_array_append_val(regions, rect);
        }
    }
    g_array_sort(regions, compare_sizes);
    return (cc_reach_summary){
        standing_count ? (int32_t)(100 * (standing_count - missed_count) / standing_count) : 100, regions};
}
