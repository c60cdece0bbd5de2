// A mover's finding, prepared for drawing: its parsed level, its last frames, and the marks on them.
#pragma once

#include "reports/model/finding.h"

typedef struct cc_scene {
    cc_level *level; // the level as loaded, before the rule changed any cell
    const cc_finding *finding;
    const cc_mover_evidence *evidence; // empty if `finding` has no evidence
    uint32_t first_frame;              // frame number of `frames[0]`
    const cc_frame *frames;            // at least one frame; the last is the failing frame
    const cc_annotation *marks;        // annotations in frame order
    size_t frame_count, mark_count;
    cc_frame placeholder_frame; // replaces `frames` if no frame was recorded
} cc_scene;

/// Returns the scene of `finding`, or nullptr if `finding` has no valid level. `finding` must outlive the
/// scene.
[[nodiscard]] cc_scene *cc_scene_new(const cc_finding *finding);
void cc_scene_free(cc_scene *scene);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cc_scene, cc_scene_free)

static inline const cc_frame *cc_scene_get_last_frame(const cc_scene *scene) {
    return &scene->frames[scene->frame_count - 1];
}

/// Returns the tile in the cell (`col`, `row`) on `frames[frame_index]`.
const cc_tile *cc_scene_get_tile(const cc_scene *scene, size_t frame_index, int32_t col, int32_t row);

/// Returns whether `mark` is of `kind` and belongs to `frames[frame_index]`.
static inline bool cc_mark_matches(const cc_scene *scene, const cc_annotation *mark, cc_mark_kind kind,
                                   size_t frame_index) {
    return mark->kind == (int32_t)kind && mark->frame == scene->first_frame + frame_index;
}

/// Returns the names of `buttons`, such as "down+fire", or "none".
[[nodiscard]] char *cc_evidence_format_buttons(const cc_mover_evidence *evidence, uint32_t buttons);

/// Returns the index of the cell that contains the coordinate `pixel`, which may be negative.
static inline int32_t cc_pixel_to_cell(int32_t pixel, int32_t tile_size) {
    return pixel / tile_size - (pixel % tile_size < 0);
}
