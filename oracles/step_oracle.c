// Checks a mover's spawn and each of its steps.
#include "oracles/step_oracle.h"

#include <stdlib.h>

// A run continues while the body is at most MAX_ABOVE_TOP_PX pixels above an open top edge.
enum { MAX_ABOVE_TOP_PX = 1024 };

// The data of one step, shared by the checks below.
typedef struct step {
    const cc_pose *before, *after;
    cc_body_rect from, to;
    uint32_t nearby_kinds; // a superset of the pixel kinds in the swept rectangle
    cc_properties overlap;
} step;

cc_properties cc_step_oracle_get_properties(const cc_contract *contract) {
    return CC_BIT(CC_IN_WALL) | CC_BIT(CC_THROUGH_WALL) | CC_BIT(CC_OUT_OF_BOUNDS) | CC_BIT(CC_OFF_SURFACE) |
           CC_BIT(CC_FELL_THROUGH) | CC_BIT(CC_PHANTOM_BLOCK) |
           (contract->footing == CC_FOOTING_POINT ? CC_BIT(CC_IN_GROUND) : 0);
}

void cc_step_oracle_init(cc_step_oracle *oracle, const cc_level *level, const cc_contract *contract,
                         cc_properties disabled, uint32_t (*glyph_at)(int32_t col, int32_t row)) {
    // A frame counter saturates at its tolerance + 1, which must fit in the 8 bits of cc_oracle_state.
    g_assert(contract->tolerance.frames < UINT8_MAX && contract->tolerance.grounded_frames < UINT8_MAX);
    *oracle = (cc_step_oracle){
        .terrain.contract = contract, .disabled = disabled, .cells = {.level = level, .glyph_at = glyph_at}};
    cc_pixels_init(&oracle->terrain.pixels, level, contract->edges);
    if (glyph_at) {
        oracle->terrain.pixels.test_cell = cc_live_map_test_current;
        oracle->terrain.pixels.test_context = &oracle->cells;
    }
}

void cc_step_oracle_clear(cc_step_oracle *oracle) {
    g_clear_pointer(&oracle->fill, cc_flood_fill_free);
}

static void set_moving_solids(cc_step_oracle *oracle, const cc_pose *pose) {
    oracle->terrain.pixels.solids = pose->solids;
    oracle->terrain.pixels.solid_count =
        pose->flags & CC_DEAD ? 0 : pose->solid_count; // a crushed body may overlap
}

static uint32_t encode_overlap(cc_properties violated) {
    return (violated & CC_BIT(CC_IN_WALL) ? 1 : 0) | (violated & CC_BIT(CC_IN_GROUND) ? 2 : 0);
}

const char *cc_step_oracle_check_spawn(cc_step_oracle *oracle, const cc_pose *pose, cc_oracle_state *state) {
    const cc_terrain *terrain = &oracle->terrain;
    const cc_body_rect core = cc_terrain_get_core(terrain, pose->rect);
    g_assert(pose->solid_count >= 0 && pose->solid_count <= CC_MAX_SOLIDS);
    set_moving_solids(oracle, pose);
    oracle->start_x = core.foot_x;
    oracle->start_y = core.box.bottom - 1;
    const cc_properties overlap = cc_terrain_check_overlap(terrain, core);
    *state = (cc_oracle_state){.overlap = encode_overlap(overlap) & 3, .core_overlaps = overlap != 0};
    if (!cc_step_oracle_is_foot_inside(oracle, pose))
        return "the start is outside the level";
    if (overlap)
        return overlap & CC_BIT(CC_IN_WALL) ? "the body starts inside a wall"
                                            : "the body starts inside ground";
    if ((pose->flags & (CC_GROUNDED | CC_CLIMBING)) == CC_GROUNDED &&
        !terrain->contract->tolerance.grounded_frames &&
        !cc_terrain_is_supported(terrain, pose->rect, !cc_terrain_check_overlap(terrain, pose->rect)))
        return "the body starts grounded with nothing under it";
    return nullptr;
}

bool cc_step_oracle_has_left_level(const cc_step_oracle *oracle, const cc_pose *pose) {
    const cc_pixels *pixels = &oracle->terrain.pixels;
    const int32_t x = pose->rect.foot_x;
    const int32_t y = cc_terrain_get_core(&oracle->terrain, pose->rect).box.bottom;
    const int32_t above_top_px = pixels->edges[CC_SIDE_TOP] == CC_EDGE_OPEN ? MAX_ABOVE_TOP_PX : 0;
    return (pixels->edges[CC_SIDE_LEFT] != CC_EDGE_WRAP && (x < 0 || x >= pixels->width)) ||
           (pixels->edges[CC_SIDE_TOP] != CC_EDGE_WRAP && (y <= -above_top_px || y > pixels->height));
}

static int32_t get_wrap_offset(int32_t move, int32_t size, cc_edge edge) {
    return edge == CC_EDGE_WRAP && 2 * abs(move) > size ? (move > 0 ? size : -size) : 0;
}

cc_body_rect cc_step_oracle_unwrap_body(const cc_step_oracle *oracle, cc_body_rect before,
                                        cc_body_rect after) {
    const cc_pixels *pixels = &oracle->terrain.pixels;
    return cc_body_rect_translate(
        before, get_wrap_offset(after.foot_x - before.foot_x, pixels->width, pixels->edges[CC_SIDE_LEFT]),
        get_wrap_offset(after.box.bottom - before.box.bottom, pixels->height, pixels->edges[CC_SIDE_TOP]));
}

// Increments `frames`, saturating at `limit` + 1 to keep the state space of a search finite.
static uint8_t count_frame(uint32_t frames, int32_t limit) {
    return (uint8_t)(limit == CC_FOREVER ? 1 : MIN(frames + 1, (uint32_t)limit + 1));
}

static bool exceeds_limit(uint32_t frames, int32_t limit) {
    return limit != CC_FOREVER && frames > (uint32_t)limit;
}

static uint32_t encode_direction(int32_t dx, int32_t dy) {
    return (uint32_t)(dx < 0) << CC_SIDE_LEFT | (uint32_t)(dx > 0) << CC_SIDE_RIGHT |
           (uint32_t)(dy < 0) << CC_SIDE_TOP | (uint32_t)(dy > 0) << CC_SIDE_BOTTOM;
}

// Returns the direction in which the move (`dx`, `dy`) from `from` entered a wall. A diagonal move is reduced
// to one axis only if the move on that axis alone would overlap and the move on the other would not.
static uint32_t get_entry_direction(const cc_terrain *terrain, cc_body_rect from, int32_t dx, int32_t dy) {
    if (!dx || !dy)
        return encode_direction(dx, dy);
    const bool overlaps_x = cc_terrain_check_overlap(terrain, cc_body_rect_translate(from, dx, 0));
    const bool overlaps_y = cc_terrain_check_overlap(terrain, cc_body_rect_translate(from, 0, dy));
    return encode_direction(overlaps_y && !overlaps_x ? 0 : dx, overlaps_x && !overlaps_y ? 0 : dy);
}

// Returns `from` reduced to the intersection of both boxes, aligned at their feet.
static cc_body_rect intersect_sizes(cc_body_rect from, cc_body_rect to) {
    const cc_body_rect aligned =
        cc_body_rect_translate(to, from.foot_x - to.foot_x, from.box.bottom - to.box.bottom);
    return (cc_body_rect){cc_rect_intersect(from.box, aligned.box), from.foot_x};
}

// A moving solid blocks the path only in the area that it occupies both before and after the step.
static bool has_path(const cc_step_oracle *oracle, const step *move, cc_body_rect from, int32_t dx,
                     int32_t dy) {
    cc_terrain terrain = oracle->terrain;
    cc_moving_solid persistent[CC_MAX_SOLIDS];
    terrain.pixels.solids = persistent;
    terrain.pixels.solid_count = MIN(terrain.pixels.solid_count, move->before->solid_count);
    for (int32_t i = 0; i < terrain.pixels.solid_count; i++)
        persistent[i] =
            (cc_moving_solid){cc_rect_intersect(move->before->solids[i].rect, move->after->solids[i].rect),
                              move->after->solids[i].kind};
    // In a mutable level, the previous position may have become solid.
    return cc_terrain_has_path(&terrain, from, dx, dy) || cc_terrain_check_overlap(&terrain, from);
}

static bool crosses_wall(const cc_step_oracle *oracle, const step *move, bool core_overlaps,
                         cc_oracle_state *state) {
    const cc_body_rect to = cc_terrain_get_core(&oracle->terrain, move->to);
    const cc_body_rect from = cc_terrain_get_core(&oracle->terrain, move->from);
    const int32_t dx = to.foot_x - from.foot_x;
    const int32_t dy = to.box.bottom - from.box.bottom;
    const uint32_t entry = state->entry_direction;
    if (!core_overlaps || move->after->flags & CC_TELEPORTED)
        state->entry_direction = 0;
    if (move->after->flags & CC_TELEPORTED)
        return false;
    if (core_overlaps && !state->core_overlaps)
        state->entry_direction = get_entry_direction(&oracle->terrain, from, dx, dy) & 15;
    if (core_overlaps)
        return false;
    if (state->core_overlaps)
        return entry && (encode_direction(dx, dy) & entry) == entry;
    return !has_path(oracle, move, intersect_sizes(from, to), dx, dy);
}

static bool is_past_closed_edge(const cc_pixels *pixels, cc_rect box) {
    const bool past[CC_SIDES] = {[CC_SIDE_LEFT] = (box.left < 0),
                                 [CC_SIDE_RIGHT] = (box.right > pixels->width),
                                 [CC_SIDE_TOP] = (box.top < 0),
                                 [CC_SIDE_BOTTOM] = (box.bottom > pixels->height)};
    for (int32_t side = 0; side < CC_SIDES; side++)
        if (past[side] && pixels->edges[side] == CC_EDGE_CLOSED)
            return true;
    return false;
}

static bool is_in_sealed_region(cc_step_oracle *oracle, cc_body_rect core) {
    if (oracle->cells.glyph_at) // the cached fill is stale if cells can change
        cc_step_oracle_clear(oracle);
    if (!oracle->fill)
        oracle->fill = cc_flood_fill_new(&oracle->terrain.pixels, oracle->start_x, oracle->start_y);
    return cc_flood_fill_contains(oracle->fill, oracle->start_x, oracle->start_y) &&
           !cc_flood_fill_contains(oracle->fill, core.foot_x, core.box.bottom - 1);
}

// Checks `in-wall`, `in-ground`, `through-wall` and `out-of-bounds`.
static cc_properties check_solids(cc_step_oracle *oracle, step *move, cc_oracle_state *state) {
    const cc_terrain *terrain = &oracle->terrain;
    const int32_t allowed_frames = terrain->contract->tolerance.frames;
    const cc_body_rect core = cc_terrain_get_core(terrain, move->to);
    move->overlap = cc_terrain_check_overlap(terrain, move->to);
    cc_properties violated =
        move->overlap && allowed_frames ? cc_terrain_check_overlap(terrain, core) : move->overlap;
    const bool core_overlaps = violated != 0;
    state->overlap_frames =
        move->overlap && allowed_frames > 0 ? count_frame(state->overlap_frames, allowed_frames) : 0;
    if (exceeds_limit(state->overlap_frames, allowed_frames))
        violated |= move->overlap;
    state->overlap = encode_overlap(violated) & 3;

    const bool crossed = crosses_wall(oracle, move, core_overlaps, state);
    if (crossed)
        violated |= CC_BIT(CC_THROUGH_WALL);
    // A free path cannot leave its connected region, so the flood fill is needed only after an overlap or a
    // crossing.
    const bool may_be_sealed = !core_overlaps && (crossed || state->core_overlaps) && !state->teleported &&
                               !oracle->skip_fill && !(oracle->disabled & CC_BIT(CC_OUT_OF_BOUNDS));
    if (core_overlaps ? is_past_closed_edge(&terrain->pixels, core.box)
                      : may_be_sealed && is_in_sealed_region(oracle, core))
        violated |= CC_BIT(CC_OUT_OF_BOUNDS);
    state->core_overlaps = core_overlaps;
    return violated;
}

// Returns the depth of the feet below the highest one-way surface that they crossed in `move`, or 0.
// `already_px` is the depth tolerated in earlier frames.
static int32_t measure_platform_depth(const cc_step_oracle *oracle, const step *move, int32_t already_px) {
    const cc_terrain *terrain = &oracle->terrain;
    const cc_rect old_footing = cc_terrain_get_footing(terrain, cc_terrain_get_core(terrain, move->from));
    const cc_rect new_footing = cc_terrain_get_footing(terrain, cc_terrain_get_core(terrain, move->to));
    // Airborne feet that were within the rounding margin below a platform's top were never above it.
    const bool fell_short =
        move->before->fringe & 1 << CC_SIDE_BOTTOM && !(move->before->flags & CC_GROUNDED);
    const int32_t old_y = move->from.box.bottom - already_px + (fell_short && !already_px);
    const int32_t foot_y = move->to.box.bottom;
    for (int32_t i = 0; i < MIN(move->before->solid_count, move->after->solid_count); i++) {
        const cc_rect old_rect = move->before->solids[i].rect;
        const cc_rect new_rect = move->after->solids[i].rect;
        if (move->after->solids[i].kind == CC_ONE_WAY && old_y <= old_rect.top && foot_y > new_rect.top &&
            old_footing.left < old_rect.right && old_rect.left < old_footing.right &&
            new_footing.left < new_rect.right && new_rect.left < new_footing.right)
            return foot_y - new_rect.top;
    }
    cc_pixels static_pixels = terrain->pixels;
    static_pixels.solid_count = 0;
    // Count only a platform that is under the feet at both ends of the move.
    const cc_rect both = cc_rect_intersect(old_footing, new_footing);
    const cc_rect first = both.left < both.right ? both : old_footing;
    const cc_rect second = both.left < both.right ? both : new_footing;
    if (!cc_pixels_has_kind(&static_pixels, (cc_rect){first.left, old_y, first.right, foot_y}, CC_ONE_WAY))
        return 0;
    for (int32_t y = old_y; y < foot_y; y++)
        if (cc_pixels_has_kind(&static_pixels, (cc_rect){first.left, y, first.right, y + 1}, CC_ONE_WAY) &&
            cc_pixels_has_kind(&static_pixels, (cc_rect){second.left, y, second.right, y + 1}, CC_ONE_WAY))
            return foot_y - y;
    return 0;
}

static bool has_fallen_through(const cc_step_oracle *oracle, const step *move, cc_oracle_state *state) {
    const cc_tolerance *allowed = &oracle->terrain.contract->tolerance;
    const uint32_t sunk_frames = state->sunk_frames;
    state->sunk_frames = 0;
    if (move->after->flags & (CC_DROPPING | CC_CLIMBING | CC_TELEPORTED))
        return false;
    const int32_t depth_px = measure_platform_depth(oracle, move, sunk_frames ? allowed->bottom_px : 0);
    if (!depth_px)
        return false;
    if (depth_px > allowed->bottom_px || exceeds_limit(sunk_frames + 1, allowed->frames))
        return true;
    state->sunk_frames = count_frame(sunk_frames, allowed->frames);
    return false;
}

static uint32_t get_axis_sides(bool vertical) {
    return vertical ? 1 << CC_SIDE_TOP | 1 << CC_SIDE_BOTTOM : 1 << CC_SIDE_LEFT | 1 << CC_SIDE_RIGHT;
}

// Returns the body swept over `move` on the axis that `vertically` selects. An engine may attempt the refused
// move at any point of the frame, so the refused move must be unobstructed from every swept position.
static cc_body_rect get_swept_body(const step *move, bool vertically) {
    cc_body_rect body = cc_body_rect_add_fringe(move->to, move->after->fringe & get_axis_sides(vertically));
    // At the previous position the box may have had either size, and rounding may have added one row to it.
    cc_rect resized = cc_rect_translate(move->to.box, move->from.foot_x - move->to.foot_x,
                                        move->from.box.bottom - move->to.box.bottom);
    resized.top -= resized.top < move->from.box.top - 1;
    const cc_body_rect from = {cc_rect_union(move->from.box, resized), move->from.foot_x};
    const cc_rect both = cc_rect_union(cc_body_rect_add_fringe(from, move->before->fringe).box, body.box);
    body.box = vertically ? (cc_rect){body.box.left, both.top, body.box.right, both.bottom}
                          : (cc_rect){both.left, body.box.top, both.right, body.box.bottom};
    return body;
}

static int32_t add_gap(const cc_terrain *terrain, int32_t move) {
    return move + (move < 0 ? -1 : 1) * terrain->contract->tolerance.gap_px;
}

static bool is_open_sideways(const cc_terrain *terrain, const step *move) {
    const int32_t dx = add_gap(terrain, move->after->refused_x);
    if (cc_terrain_is_sweep_free(terrain, get_swept_body(move, true), dx, 0))
        return true;
    if (!(move->after->flags & move->before->flags & CC_GROUNDED) ||
        move->from.box.bottom != move->to.box.bottom)
        return false;
    for (int32_t lift = 1; lift <= terrain->contract->step_up_px; lift++) {
        const cc_body_rect raised = cc_body_rect_translate(move->to, dx, -lift);
        if (!cc_terrain_check_overlap(terrain, raised) && cc_terrain_is_supported(terrain, raised, true) &&
            cc_terrain_has_path(terrain, move->to, dx, -lift))
            return true;
    }
    return false;
}

static bool is_open_vertically(const cc_terrain *terrain, const step *move) {
    const int32_t dy = add_gap(terrain, move->after->refused_y);
    const cc_body_rect body = get_swept_body(move, false);
    const int32_t sunk_px = terrain->contract->tolerance.bottom_px;
    const cc_rect below = {body.box.left, body.box.bottom - sunk_px, body.box.right, body.box.bottom + dy};
    return cc_terrain_is_sweep_free(terrain, body, 0, dy) &&
           (move->from.foot_x == body.foot_x ||
            cc_terrain_is_sweep_free(terrain, (cc_body_rect){body.box, move->from.foot_x}, 0, dy)) &&
           (dy < 0 || !cc_pixels_has_kind(&terrain->pixels, below, CC_ONE_WAY | CC_LADDER));
}

// Sets `previous` to the terrain before `move`, because an engine may test the body before moving a solid or
// changing a cell. Returns false if the terrain is static.
static bool get_previous_terrain(cc_step_oracle *oracle, const step *move, cc_terrain *previous) {
    const bool has_saved_cells = !cc_rect_is_empty(oracle->cells.saved_cells);
    if (!has_saved_cells && !move->before->solid_count)
        return false;
    *previous = oracle->terrain;
    previous->pixels.solids = move->before->solids;
    previous->pixels.solid_count = move->before->solid_count;
    if (has_saved_cells) {
        previous->pixels.test_cell = cc_live_map_test_saved;
        previous->pixels.test_context = &oracle->cells;
    }
    return true;
}

static bool is_open_throughout(cc_step_oracle *oracle, const step *move,
                               bool (*is_open)(const cc_terrain *, const step *)) {
    cc_terrain previous;
    return is_open(&oracle->terrain, move) &&
           (!get_previous_terrain(oracle, move, &previous) || is_open(&previous, move));
}

static bool is_phantom_block(cc_step_oracle *oracle, const step *move) {
    return !move->overlap &&
           ((move->after->refused_x && is_open_throughout(oracle, move, is_open_sideways)) ||
            (move->after->refused_y && is_open_throughout(oracle, move, is_open_vertically)));
}

static bool is_supported(const cc_terrain *terrain, const step *move, bool is_free) {
    const uint32_t fringe = move->after->fringe & get_axis_sides(false);
    return cc_terrain_is_supported(terrain, move->to, is_free) ||
           (fringe && cc_terrain_is_supported(terrain, cc_body_rect_add_fringe(move->to, fringe), false));
}

static bool is_off_surface(cc_step_oracle *oracle, const step *move, cc_oracle_state *state) {
    int32_t limit = oracle->terrain.contract->tolerance.grounded_frames;
    const bool unsupported = (move->after->flags & (CC_GROUNDED | CC_CLIMBING | CC_DEAD)) == CC_GROUNDED &&
                             !is_supported(&oracle->terrain, move, !move->overlap);
    // The support was removed during this frame. With a moving solid, one unsupported frame is tolerated; two
    // consecutive frames mean that the body is not moving with the solid.
    cc_terrain previous;
    if (unsupported && !limit && get_previous_terrain(oracle, move, &previous) &&
        is_supported(&previous, move, false))
        limit = move->before->solid_count ? 1 : CC_FOREVER;
    state->unsupported_frames = unsupported && limit ? count_frame(state->unsupported_frames, limit) : 0;
    return unsupported && (!limit || exceeds_limit(state->unsupported_frames, limit));
}

cc_properties cc_step_oracle_check_step(cc_step_oracle *oracle, const cc_pose *before, const cc_pose *after,
                                        cc_oracle_state *state) {
    if (after->flags & CC_INVALID_BOX)
        return CC_BIT(CC_OUT_OF_BOUNDS) & ~oracle->disabled;
    const cc_terrain *terrain = &oracle->terrain;
    set_moving_solids(oracle, after);
    step move = {.before = before, .after = after, .to = after->rect};
    move.from =
        after->flags & CC_TELEPORTED ? move.to : cc_step_oracle_unwrap_body(oracle, before->rect, move.to);
    move.nearby_kinds =
        cc_pixels_get_possible_kinds(&terrain->pixels, cc_rect_union(move.from.box, move.to.box));
    if (after->flags & CC_TELEPORTED)
        state->teleported = true;

    cc_properties violated = 0;
    if (move.nearby_kinds & CC_SOLID || state->core_overlaps || state->overlap_frames)
        violated = check_solids(oracle, &move, state);
    const bool may_sink =
        move.nearby_kinds & CC_ONE_WAY && (move.to.box.bottom > move.from.box.bottom || after->solid_count);
    if ((may_sink || state->sunk_frames) && !(oracle->disabled & CC_BIT(CC_FELL_THROUGH)) &&
        has_fallen_through(oracle, &move, state))
        violated |= CC_BIT(CC_FELL_THROUGH);
    if (!(oracle->disabled & CC_BIT(CC_OFF_SURFACE)) && is_off_surface(oracle, &move, state))
        violated |= CC_BIT(CC_OFF_SURFACE);
    if ((after->refused_x || after->refused_y) && !(oracle->disabled & CC_BIT(CC_PHANTOM_BLOCK)) &&
        is_phantom_block(oracle, &move))
        violated |= CC_BIT(CC_PHANTOM_BLOCK);
    return violated & ~oracle->disabled;
}
