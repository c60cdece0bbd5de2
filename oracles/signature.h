// Classifies a failed step into the signature by which its alarms are grouped.
#pragma once

#include "oracles/alarm.h"
#include "oracles/step_oracle.h"

/// Sets the position and signature of `alarm`. The signature names the body part, its motion and the tile
/// class in contact, as in "feet-drop-ground". `previous` is the oracle's state before the step.
void cc_set_step_signature(const cc_step_oracle *oracle, const cc_pose *before, const cc_pose *after,
                           cc_oracle_state previous, cc_alarm *alarm);

/// Returns true if a violation of `property` continues an overlap from the previous step.
bool cc_is_continued_overlap(cc_property property, cc_oracle_state previous);
