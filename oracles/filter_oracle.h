// The reference semantics of collision groups and masks, and the oracle that checks a pair filter against it.
#pragma once

#include "clipcheck.h"
#include "oracles/alarm.h"

/// Returns true if the groups and masks of `a` and `b` allow them to collide.
bool cc_masks_can_collide(const cc_proxy *a, const cc_proxy *b);

/// Checks the result of `filter` for one pair. On a mismatch, sets `alarm` and returns false: a false
/// negative violates `missed`, and a false positive violates `assertion`.
bool cc_filter_check_pair(const cc_filter *filter, const cc_proxy *a, const cc_proxy *b, cc_alarm *alarm);

/// Runs cc_filter_check_pair on generated masks: each group, flag and lone flag, singly and combined. Stops
/// at the first violation of a property that is not in `disabled`.
bool cc_filter_check_masks(const cc_filter *filter, cc_properties disabled, cc_alarm *alarm);

/// Returns a mask with the low `count` bits set.
static inline uint32_t cc_make_low_mask(uint32_t count) {
    return count >= 32 ? UINT32_MAX : (1u << count) - 1;
}
