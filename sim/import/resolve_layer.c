// Resolves the tiles of a painted layer to tiles of the level.
#include "sim/import/resolve_layer.h"

#include "sim/import/formats/collision_properties.h"

// Returns the id in `level` of the draft's tile `id`, or -1 if the tile limit is exceeded.
static int32_t resolve_tile(cc_level *level, const cc_draft_layer *layer, uint16_t id, uint8_t full_kind) {
    if (id < layer->named_tile_count)
        return id;
    const size_t area = (size_t)level->tile_w * (size_t)level->tile_h;
    g_autofree uint8_t *pixels = g_memdup2(layer->draft->tiles[id].pixels, area);
    uint8_t kind = full_kind;
    for (size_t i = 0; i < area; i++)
        kind = pixels[i] & (CC_BLOCKS | CC_SOLID) ? kind : CC_GROUND;
    for (size_t i = 0; i < area; i++)
        if (pixels[i] & CC_BLOCKS)
            pixels[i] = (uint8_t)((pixels[i] & ~(CC_BLOCKS | CC_ONE_WAY | CC_GROUND)) |
                                  (pixels[i] & CC_WALL ? 0 : kind));
    return cc_level_intern_tile(level, pixels);
}

// Returns true if `cell` is adjacent to the high end of a slope. A body that climbs the slope overlaps that
// cell, so the cell cannot be a wall.
static bool adjoins_slope(const cc_draft_layer *layer, int32_t cell, int32_t col) {
    const cc_level *draft = layer->draft;
    const uint8_t *left = draft->tiles[col > 0 ? layer->cells[cell - 1] : 0].pixels;
    const uint8_t *right = draft->tiles[col + 1 < draft->cols ? layer->cells[cell + 1] : 0].pixels;
    const int32_t last = draft->tile_w - 1;
    const uint8_t slope = CC_BLOCKS | CC_GROUND;
    return (left[last] & slope && !(left[0] & slope)) || (right[0] & slope && !(right[last] & slope));
}

bool cc_resolve_layer(cc_level *level, const cc_draft_layer *layer, uint8_t full_kind) {
    const size_t tile_count = (size_t)layer->draft->tile_count;
    g_autofree int32_t *resolved_ids =
        g_new0(int32_t, 2 * tile_count); // by draft id; the second half is for cells beside slopes
    uint16_t *cells = nullptr;
    for (int32_t i = 0; i < level->cols * level->rows; i++) {
        const uint16_t id = layer->cells[i];
        if (!id)
            continue;
        const bool is_beside_slope =
            id >= layer->named_tile_count && adjoins_slope(layer, i, i % level->cols);
        int32_t *resolved_id = &resolved_ids[id + is_beside_slope * tile_count];
        *resolved_id = *resolved_id ? *resolved_id
                                    : resolve_tile(level, layer, id, is_beside_slope ? CC_GROUND : full_kind);
        if (*resolved_id < 0)
            return false;
        cells = cells ? cells : cc_level_add_layer(level, layer->name, layer->collidable);
        cells[i] = (uint16_t)*resolved_id;
    }
    return true;
}
