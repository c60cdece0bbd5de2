// The deadline of a command that has a time limit. Workers inherit the deadline. Without a limit, it never
// expires.
#pragma once

#include <glib.h>
#include <stdint.h>

/// Sets the deadline to `time_s` seconds from now.
void cc_deadline_start(double time_s);

bool cc_deadline_is_set(void);
bool cc_deadline_has_passed(void);

/// Returns the seconds until the deadline: at least one millisecond, or infinity if none is set.
double cc_deadline_get_remaining_s(void);

/// Postpones the deadline, and that of every enclosing slice, to exclude `duration_us` from the limit.
void cc_deadline_postpone(int64_t duration_us);

/// Sets an earlier deadline until the slice is cleared. Declare a cc_time_slice with g_auto, so that slices
/// nest.
typedef struct cc_time_slice {
    int64_t outer_deadline_us;
} cc_time_slice;

/// Begins a slice of 1 / `part_count` of the remaining time. Unused time remains available to later parts.
cc_time_slice cc_time_slice_begin(uint32_t part_count);
void cc_time_slice_end(cc_time_slice *slice);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cc_time_slice, cc_time_slice_end)

/// While `is_enabled`, cc_is_stop_requested is also true once the deadline has passed.
void cc_deadline_set_requests_stop(bool is_enabled);
bool cc_deadline_is_requesting_stop(void);
