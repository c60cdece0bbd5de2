// Tracks each overlap from its first frame to its last, and records it as transient, resting or a crossing.
#include "search/explore/overlap_sampler.h"

constexpr int32_t RESTING_FRAMES =
    4; // number of consecutive frames at one depth that make an overlap resting
constexpr int32_t MAX_TRANSIENT_FRAMES = 16;
constexpr int32_t MAX_LATE_FRAMES = 10;

// The current overlap, tracked from its first frame.
typedef struct overlap_episode {
    int32_t frames, frames_at_depth, depth_px;
    cc_side side;
    int32_t deepest_px[CC_SIDES];
    int32_t x, y;
    bool is_counted; // already recorded as resting or as a crossing
} overlap_episode;

typedef struct observer {
    const cc_level *level;
    cc_calibration_summary *calibration;
    cc_example_run *examples; // example runs, indexed by cc_example_kind
    overlap_episode overlap;
    int32_t late_frames; // grounded frames since support was lost; -1 until the body has been supported
} observer;

// Returns the pixels that must be trimmed from `side` of `rect` to end the overlap, or 0 if that exceeds half
// of the body.
static int32_t measure_side_depth(const cc_terrain *terrain, cc_body_rect rect, cc_side side) {
    int32_t *const edges[CC_SIDES] = {&rect.box.left, &rect.box.right, &rect.box.top, &rect.box.bottom};
    const int32_t size = side < CC_SIDE_TOP ? rect.box.right - rect.box.left : rect.box.bottom - rect.box.top;
    for (int32_t depth = 1; depth <= size / 2; depth++) {
        *edges[side] += side == CC_SIDE_LEFT || side == CC_SIDE_TOP ? 1 : -1;
        if (!cc_terrain_check_overlap(terrain, rect))
            return depth;
    }
    return 0;
}

// Returns the smallest overlap depth and stores its side in `*side`. A corner overlap is shallow on two
// sides, so the sides on which the body entered are tried first.
static int32_t measure_overlap(const cc_simulation *simulation, cc_side *side) {
    int32_t best = 0;
    for (int32_t pass = 0; pass < 2 && !best; pass++) {
        for (cc_side next = 0; next < CC_SIDES; next++) {
            const int32_t depth =
                pass || simulation->oracle_state.entry_direction >> next & 1
                    ? measure_side_depth(&simulation->oracle.terrain, simulation->pose->rect, next)
                    : 0;
            if (depth && (!best || depth < best)) {
                best = depth;
                *side = next;
            }
        }
    }
    return best;
}

static void record_overlap(cc_overlaps *overlaps, int32_t depth_px, int32_t frames, int32_t x, int32_t y) {
    if (!overlaps->count++ || depth_px > overlaps->deepest_px) {
        overlaps->deepest_px = depth_px;
        overlaps->x = x;
        overlaps->y = y;
    }
    overlaps->longest_frames = MAX(overlaps->longest_frames, frames);
}

// Stores the current run as the example of `kind` if its `magnitude` exceeds the stored example's, or equals
// it in fewer frames.
static void keep_example(const observer *self, const cc_simulation *simulation, uint32_t kind,
                         int32_t magnitude) {
    cc_example_run *example = &self->examples[kind];
    if (example->level && (magnitude < example->magnitude ||
                           (magnitude == example->magnitude && simulation->frames >= example->frame_count)))
        return;
    g_assert(simulation->frames <= CC_MAX_EXAMPLE_FRAMES);
    cc_archive_copy_script(simulation, example->buttons);
    example->level = self->level;
    example->magnitude = magnitude;
    example->frame_count = simulation->frames;
}

static void record_crossing(const observer *self, const cc_simulation *simulation) {
    self->calibration->crossings++;
    keep_example(self, simulation, CC_EXAMPLE_CROSSING, 0);
}

static void continue_overlap(observer *self, const cc_simulation *simulation) {
    overlap_episode *overlap = &self->overlap;
    cc_side side = overlap->side;
    const int32_t depth_px = measure_overlap(simulation, &side);
    overlap->frames_at_depth =
        depth_px == overlap->depth_px && side == overlap->side ? overlap->frames_at_depth + 1 : 1;
    overlap->frames++;
    overlap->depth_px = depth_px;
    overlap->side = side;
    if (depth_px > overlap->deepest_px[side]) {
        overlap->deepest_px[side] = depth_px;
        overlap->x = simulation->pose->rect.foot_x;
        overlap->y = simulation->pose->rect.box.bottom;
    }
    const bool is_resting =
        overlap->frames_at_depth >= RESTING_FRAMES || overlap->frames > MAX_TRANSIENT_FRAMES;
    if (overlap->is_counted || (depth_px && !is_resting))
        return;
    overlap->is_counted = true;
    if (!depth_px) {
        record_crossing(self, simulation);
        return;
    }
    record_overlap(&self->calibration->resting[side], depth_px, overlap->frames,
                   simulation->pose->rect.foot_x, simulation->pose->rect.box.bottom);
    keep_example(self, simulation, CC_EXAMPLE_RESTING + side, depth_px);
}

// Records an overlap that has just ended. If `input_changed`, it is not counted as transient, because the new
// input (such as a jump) may have ended what would have become a resting overlap.
static void finish_overlap(observer *self, const cc_simulation *simulation, cc_properties violated,
                           bool input_changed) {
    const overlap_episode *overlap = &self->overlap;
    if (overlap->is_counted || !overlap->frames || simulation->pose->flags & CC_TELEPORTED)
        return;
    if (violated & CC_BIT(CC_THROUGH_WALL)) {
        record_crossing(self, simulation);
        return;
    }
    for (cc_side side = 0; side < CC_SIDES && !input_changed; side++) {
        if (!overlap->deepest_px[side])
            continue;
        record_overlap(&self->calibration->transient[side], overlap->deepest_px[side], overlap->frames,
                       overlap->x, overlap->y);
        keep_example(self, simulation, CC_EXAMPLE_DEEPEST + side, overlap->deepest_px[side]);
        keep_example(self, simulation, CC_EXAMPLE_LONGEST, overlap->frames);
    }
}

static void observe_support(observer *self, const cc_simulation *simulation, cc_properties violated) {
    const bool is_grounded = simulation->pose->flags & CC_GROUNDED;
    const bool is_hovering = violated & CC_BIT(CC_OFF_SURFACE) && !simulation->oracle_state.core_overlaps;
    self->calibration->grounded_frames += is_grounded;
    self->calibration->sunk_frames += is_grounded && simulation->oracle_state.core_overlaps;
    self->calibration->hovering_frames += is_hovering;
    if (is_hovering) {
        self->late_frames += self->late_frames >= 0;
        return;
    }
    if (!is_grounded && self->late_frames > 0 && self->late_frames <= MAX_LATE_FRAMES) {
        record_overlap(&self->calibration->late_grounded, 0, self->late_frames, simulation->pose->rect.foot_x,
                       simulation->pose->rect.box.bottom);
        keep_example(self, simulation, CC_EXAMPLE_LATE_GROUNDED, self->late_frames);
    }
    self->late_frames = is_grounded ? 0 : -1;
}

static void on_step(void *context, const cc_simulation *simulation, cc_properties violated,
                    uint32_t hold_frames) {
    observer *self = context;
    if (!hold_frames) { // start of a burst, possibly during an overlap
        self->overlap = (overlap_episode){.is_counted = simulation->oracle_state.core_overlaps};
        self->late_frames = -1;
        return;
    }
    self->calibration->frames++;
    observe_support(self, simulation, violated);
    if (simulation->oracle_state.core_overlaps) {
        continue_overlap(self, simulation);
        return;
    }
    if (!simulation->previous_oracle_state.core_overlaps && violated & CC_BIT(CC_THROUGH_WALL))
        record_crossing(self, simulation);
    finish_overlap(self, simulation, violated, hold_frames <= (uint32_t)self->overlap.frames);
    self->overlap = (overlap_episode){};
}

bool cc_sample_overlaps(const cc_budget *budget, const cc_rule *rule, const cc_level *level,
                        cc_overlap_samples *samples, cc_search_result *result, GError **error) {
    observer self = {.level = level, .calibration = &samples->statistics, .examples = samples->examples};
    cc_rule strict = *rule;
    strict.contract.tolerance = (cc_tolerance){};
    strict.off = CC_BIT(CC_BAD_SPAWN);
    cc_search search = cc_search_from_budget(budget, &strict, level);
    cc_search_set_limits(&search, budget->time_s, budget->runs);
    search.jobs = 1;
    search.on_step = on_step;
    search.on_step_context = &self;
    return cc_run_archive_search(&search, result, error);
}
