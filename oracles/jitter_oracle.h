// The `jitter` oracle: under constant input against an obstacle, the body repeatedly reverses direction or
// toggles its grounded flag without making progress.
#pragma once

#include "oracles/terrain.h"

enum {
    CC_JITTER_FRAMES = 32, // window length in frames
    CC_JITTER_PAUSE = 8,   // length in frames of a run that must contain a reversal
    CC_JITTER_PX = 8,      // maximum range of the position within the window
};

typedef struct cc_jitter {
    uint32_t frames;    // number of frames with the current input
    uint32_t reversals; // reversal mask, one bit per frame; bit 0 is the latest frame
    int32_t last_dx, last_dy;
    int32_t x[CC_JITTER_FRAMES], y[CC_JITTER_FRAMES];
} cc_jitter;

/// Resets the window of `jitter`. Must be called at spawn and whenever the input changes.
static inline void cc_jitter_restart(cc_jitter *jitter) {
    jitter->frames = jitter->reversals = 0;
    jitter->last_dx = jitter->last_dy = 0;
}

/// Adds one step with unchanged input to the window. Returns true if `jitter` is violated.
bool cc_jitter_check_step(cc_jitter *jitter, const cc_terrain *terrain, const cc_pose *before,
                          const cc_pose *after);

/// A necessary condition: every cycle that violates `jitter` contains a step for which this returns true, so
/// a search tests constant input only from such steps.
bool cc_jitter_may_start(const cc_terrain *terrain, const cc_pose *before, const cc_pose *after);
