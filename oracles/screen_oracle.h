// The `screen-damage` oracle: the cell that contains the foot shows the figure, and every other cell shows
// the background.
#pragma once

#include "oracles/alarm.h"
#include "oracles/pose.h"

bool cc_screen_is_damaged(const cc_screen *screen, const cc_level *level, const cc_pose *pose);

/// Sets the signature and detail of `alarm` for a damaged screen.
void cc_screen_describe_damage(const cc_screen *screen, const cc_level *level, const cc_pose *pose,
                               cc_alarm *alarm);
