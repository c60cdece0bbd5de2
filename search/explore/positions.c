// Allocates, counts and exports the bitmap of reached positions.
#include "search/explore/positions.h"

#include "reports/model/heat.h"
#include "sim/process/workers.h"

static size_t count_patches(const cc_positions *positions) {
    return (size_t)positions->cols * (size_t)positions->rows;
}

bool cc_positions_init(cc_positions *positions, const cc_level *level, GError **error) {
    positions->cols = (cc_level_get_width_px(level) + CC_PATCH_PX - 1) / CC_PATCH_PX;
    positions->rows = (cc_level_get_height_px(level) + CC_PATCH_PX - 1) / CC_PATCH_PX;
    positions->patches = cc_shared_pages_new(count_patches(positions) * sizeof(uint64_t), error);
    positions->violations =
        positions->patches ? cc_shared_pages_new(count_patches(positions) * sizeof(cc_violation_patch), error)
                           : nullptr;
    return positions->violations != nullptr;
}

void cc_positions_clear(cc_positions *positions) {
    cc_pages_free((void *)positions->patches, count_patches(positions) * sizeof(uint64_t));
    cc_pages_free(positions->violations, count_patches(positions) * sizeof(cc_violation_patch));
}

void cc_positions_reset(const cc_positions *positions) {
    for (size_t i = 0; positions && i < count_patches(positions); i++) {
        positions->patches[i] = positions->violations[i].positions = 0;
        positions->violations[i].violated = 0;
    }
}

uint64_t cc_positions_count(const cc_positions *positions) {
    uint64_t count = 0;
    for (int32_t row = 0; row < positions->rows; row++)
        for (int32_t col = 0; col < positions->cols; col++)
            count += cc_positions_count_in_patch(positions, col, row);
    return count;
}

bool cc_positions_is_subset(const cc_positions *positions, const cc_positions *other) {
    g_assert(count_patches(positions) == count_patches(other));
    for (size_t i = 0; i < count_patches(positions); i++)
        if (positions->patches[i] & ~other->patches[i])
            return false;
    return true;
}

void cc_positions_add_violation(const cc_positions *positions, int32_t x, int32_t y, cc_properties violated) {
    if (!positions)
        return;
    x = CLAMP(x, 0, positions->cols * CC_PATCH_PX - 1);
    y = CLAMP(y - 1, 0, positions->rows * CC_PATCH_PX - 1);
    cc_violation_patch *patch =
        &positions->violations[(size_t)(y / CC_PATCH_PX) * positions->cols + x / CC_PATCH_PX];
    patch->positions |= UINT64_C(1) << (y % CC_PATCH_PX * CC_PATCH_PX + x % CC_PATCH_PX);
    patch->violated |= violated;
}

static void add_patch_to_heat(cc_heat *heat, int32_t col, int32_t row, uint64_t bits,
                              cc_properties violated) {
    for (; bits; bits &= bits - 1) {
        const int32_t bit = __builtin_ctzll(bits);
        cc_heat_add_visits(heat, col * CC_PATCH_PX + bit % CC_PATCH_PX,
                           row * CC_PATCH_PX + bit / CC_PATCH_PX + 1, !violated, violated);
    }
}

cc_heat_map *cc_positions_build_heat_map(const cc_positions *positions, const cc_level *level) {
    g_autoptr(cc_heat) heat = cc_heat_new(level);
    for (int32_t row = 0; row < positions->rows; row++) {
        for (int32_t col = 0; col < positions->cols; col++) {
            const size_t patch = (size_t)row * positions->cols + col;
            add_patch_to_heat(heat, col, row, positions->patches[patch], 0);
            add_patch_to_heat(heat, col, row, positions->violations[patch].positions,
                              positions->violations[patch].violated);
        }
    }
    return cc_heat_build_map(heat);
}
