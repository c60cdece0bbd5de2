// Alarms: single violations of a property. One bug can raise thousands, so they are grouped by property and
// signature.
#pragma once

#include "sim/process/fault_handler.h"

enum { CC_SIGNATURE_SIZE = 48, CC_MAX_GROUPS = 128, CC_NO_ERROR_PX = -1 };

/// The limit of an overlap measurement. An `in-wall` or `in-ground` error of CC_MAX_DEPTH_PX is a lower
/// bound.
constexpr int32_t CC_MAX_DEPTH_PX = 256;

/// The signature of an alarm that follows from an earlier violation, such as an overlap or a pool leak.
#define CC_AFTER_EFFECT "after-effect"

/// The signature of a crash that terminated the worker process.
#define CC_DIED "died"

/// Contains no pointers, so it can be stored in shared memory.
typedef struct cc_alarm {
    cc_property property;
    char signature[CC_SIGNATURE_SIZE]; // identifies the group within the property; uses a-z, 0-9 and -
    uint32_t frames;                   // the number of steps up to and including the failing one
    int32_t x, y;                      // the foot position, rounded as in cc_pose
    int32_t error_px;                  // a depth or a distance in integer pixels, or CC_NO_ERROR_PX
    // The exact value minus the rounded value of `x`, `y` and `error_px`. 0 for integer bodies.
    float x_fraction, y_fraction, error_fraction;
    uint64_t count;              // the number of alarms that this record represents
    char detail[CC_DETAIL_SIZE]; // explanatory clause for the user; may be empty
} cc_alarm;

/// Returns an alarm with the signature "any", and no error, detail or position.
cc_alarm cc_alarm_make(cc_property property, uint32_t frames);

/// Returns the alarm for `property`, which must be one of those recorded in `cc_rule_fault`.
cc_alarm cc_alarm_from_fault(cc_property property, uint32_t frames);

/// Sets the signature to the words of `key` before any semicolon, in lower case and joined by hyphens. Known
/// lists store signatures, so `key` must be a fixed identifier and never the text of a message.
void cc_alarm_set_signature(cc_alarm *alarm, const char *key);

/// Sets the signature from the text of an adapter's `claim`. The signature ends in a checksum, because two
/// claims may differ only in a number or after the length limit.
void cc_alarm_set_claim_signature(cc_alarm *alarm, const char *claim);

/// Returns whether `a` and `b` have the same property and signature.
bool cc_alarm_is_same_group(const cc_alarm *a, const cc_alarm *b);

static inline double cc_alarm_get_exact_x(const cc_alarm *alarm) {
    return alarm->x + (double)alarm->x_fraction;
}

static inline double cc_alarm_get_exact_y(const cc_alarm *alarm) {
    return alarm->y + (double)alarm->y_fraction;
}

static inline double cc_alarm_get_exact_error_px(const cc_alarm *alarm) {
    return alarm->error_px + (double)alarm->error_fraction;
}

typedef struct cc_px_text {
    char text[32];
} cc_px_text;

/// Formats `px` without a unit or trailing zeros. A multiple of 1/256 is exact ("16.03125"), and any other
/// value has up to four decimals.
cc_px_text cc_format_px(double px);

/// Formats the exact error of `alarm`, whose `error_px` must not be CC_NO_ERROR_PX: "0.03125", "2" or "at
/// least 256".
cc_px_text cc_alarm_format_error_px(const cc_alarm *alarm);

typedef struct cc_alarm_groups {
    uint32_t count;
    cc_alarm alarms[CC_MAX_GROUPS]; // one example of each group, in order of first occurrence
} cc_alarm_groups;

/// Returns the example of the group of `alarm`, or nullptr.
const cc_alarm *cc_alarm_groups_find(const cc_alarm_groups *groups, const cc_alarm *alarm);

/// Returns the example of the first group of `property`, or nullptr.
const cc_alarm *cc_alarm_groups_find_property(const cc_alarm_groups *groups, cc_property property);

/// Returns the index of the group of `alarm`, creating the group with a count of 0 if necessary. If `groups`
/// is nearly full, reuses an existing group of the same property, so that a slot remains for every property.
uint32_t cc_alarm_groups_insert(cc_alarm_groups *groups, const cc_alarm *alarm);

/// Adds `alarm` to its group's count. Stores `alarm` as the group's example if it is the first or has the
/// largest error. Returns the index of the group.
uint32_t cc_alarm_groups_add(cc_alarm_groups *groups, const cc_alarm *alarm);
