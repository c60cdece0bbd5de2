// The step oracle: checks a mover's spawn and each of its steps, using only the level's pixels.
#pragma once

#include "oracles/flood_fill.h"
#include "oracles/live_map.h"
#include "oracles/terrain.h"

/// The oracle's state between steps. A search stores it as part of each search state.
typedef struct cc_oracle_state {
    uint32_t overlap : 2;         // the last step violated in-wall (1) or in-ground (2)
    uint32_t core_overlaps : 1;   // the body's core overlaps a solid
    uint32_t entry_direction : 4; // direction of entry: one bit per cc_side
    uint32_t teleported : 1;      // disables the flood-fill check for the rest of the run
    uint32_t overlap_frames : 8, sunk_frames : 8,
        unsupported_frames : 8; // frame counts, compared with the tolerances
} cc_oracle_state;
static_assert(sizeof(cc_oracle_state) == sizeof(uint32_t),
              "searches hash the state, so it must have no padding");

/// The tile classes that signatures distinguish, in order of precedence.
typedef enum cc_contact_class {
    CC_CONTACT_PLATFORM,
    CC_CONTACT_WALL,
    CC_CONTACT_SLOPE,
    CC_CONTACT_GROUND,
    CC_CONTACT_CLASS_COUNT
} cc_contact_class;

/// Returns true if `tile` has a pixel of `kinds` and belongs to `contact_class`.
static inline bool cc_tile_has_class(const cc_tile *tile, uint32_t kinds, cc_contact_class contact_class) {
    return tile->kinds & kinds && contact_class == (tile->kinds & CC_WALL     ? CC_CONTACT_WALL
                                                    : tile->full & CC_GROUND  ? CC_CONTACT_GROUND
                                                    : tile->kinds & CC_GROUND ? CC_CONTACT_SLOPE
                                                                              : CC_CONTACT_PLATFORM);
}

typedef struct cc_step_oracle {
    cc_terrain terrain;
    cc_properties disabled;
    bool skip_fill;           // omits the sealed-region check, which reads every cell
    int32_t start_x, start_y; // a pixel of the spawn region
    cc_flood_fill *fill;      // flood fill of the spawn region, computed lazily
    /// For a symbolic map: returns true if cc_tile_has_class holds for any tile in `cells`. `context` is the
    /// `test_context` of the terrain's pixels.
    bool (*test_contact_class)(void *context, cc_rect cells, uint32_t kinds, cc_contact_class contact_class);
    cc_live_map cells;
} cc_step_oracle;

/// Returns the properties that cc_step_oracle_check_step checks under `contract`.
cc_properties cc_step_oracle_get_properties(const cc_contract *contract);

/// Initializes `oracle` for `level`. `glyph_at` is the mover's callback, or nullptr. `oracle` is
/// self-referential, so it must not be moved afterwards.
void cc_step_oracle_init(cc_step_oracle *oracle, const cc_level *level, const cc_contract *contract,
                         cc_properties disabled, uint32_t (*glyph_at)(int32_t col, int32_t row));
void cc_step_oracle_clear(cc_step_oracle *oracle);

/// Saves the cells around the body. Must be called before each step, so that `oracle` has the previous value
/// of any cell that the step changes.
static inline void cc_step_oracle_save_cells(cc_step_oracle *oracle, const cc_pose *before) {
    if (oracle->cells.glyph_at)
        cc_live_map_save_cells(&oracle->cells, &oracle->terrain.pixels, before->rect.box);
}

/// Initializes `state`. Returns a description of the `bad-spawn` violation, or nullptr if there is none.
const char *cc_step_oracle_check_spawn(cc_step_oracle *oracle, const cc_pose *pose, cc_oracle_state *state);

/// Returns the properties that the step violates, and updates `state`. `oracle` keeps a pointer to the moving
/// solids of `after` until the next call.
cc_properties cc_step_oracle_check_step(cc_step_oracle *oracle, const cc_pose *before, const cc_pose *after,
                                        cc_oracle_state *state);

/// Returns true if the foot is inside the level or on its bottom edge.
static inline bool cc_step_oracle_is_foot_inside(const cc_step_oracle *oracle, const cc_pose *pose) {
    return (uint32_t)pose->rect.foot_x < (uint32_t)oracle->terrain.pixels.width &&
           (uint32_t)(pose->rect.box.bottom - 1) < (uint32_t)oracle->terrain.pixels.height;
}

/// Returns true if the foot's position counts toward a search's coverage. A position on the bottom edge
/// counts only if the body is free.
static inline bool cc_step_oracle_is_foot_counted(const cc_step_oracle *oracle, const cc_pose *pose,
                                                  cc_oracle_state state) {
    return cc_step_oracle_is_foot_inside(oracle, pose) &&
           (pose->rect.box.bottom < oracle->terrain.pixels.height || !state.overlap);
}

bool cc_step_oracle_has_left_level(const cc_step_oracle *oracle, const cc_pose *pose);

/// Returns true if the run ends at `pose`: the body died, exited or left the level.
static inline bool cc_step_oracle_is_terminal(const cc_step_oracle *oracle, const cc_pose *pose) {
    return pose->flags & (CC_DEAD | CC_EXITED | CC_INVALID_BOX) ||
           (!cc_step_oracle_is_foot_inside(oracle, pose) && cc_step_oracle_has_left_level(oracle, pose));
}

/// Returns `before`, translated by the level's size on each wrapping axis where the translation reduces the
/// distance to `after`.
cc_body_rect cc_step_oracle_unwrap_body(const cc_step_oracle *oracle, cc_body_rect before,
                                        cc_body_rect after);
