// Measures the position and the size of a violation on the body's exact, unrounded box.
#pragma once

#include "oracles/alarm.h"
#include "oracles/terrain.h"

typedef struct cc_exact_point {
    double x, y;
} cc_exact_point;

/// Returns the foot of `body` without rounding: the middle of its bottom edge. If `x` and `w` are integers,
/// the middle is rounded down as in cc_pose, so that an integer body has an integer position.
cc_exact_point cc_body_get_exact_foot(const cc_body *body);

/// Sets `x_fraction` and `y_fraction` of `alarm`, if its rounded position is the foot of `body`.
void cc_alarm_set_exact_position(cc_alarm *alarm, const cc_body *body);

/// Sets `error_px` and `error_fraction` of `alarm` to the depth or distance by which `body` violates the
/// alarm's property. `pose` is the rounded `body`. Does nothing for a property that has no distance.
void cc_alarm_measure_error(cc_alarm *alarm, const cc_terrain *terrain, const cc_body *body,
                            const cc_pose *pose);
