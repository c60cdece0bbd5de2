// The deadline of a command that has a time limit.
#include "sim/process/deadline.h"

#include <math.h>

constexpr int64_t NO_DEADLINE = INT64_MAX;
constexpr double MIN_REMAINING_S = 0.001; // a budget of 0 seconds would select the search's default

static int64_t deadline_us = NO_DEADLINE; // deadline on the clock of get_elapsed_us
static int64_t excluded_us;
static bool requests_stop;

static int64_t get_elapsed_us(void) {
    return g_get_monotonic_time() - excluded_us;
}

void cc_deadline_start(double time_s) {
    deadline_us = get_elapsed_us() + (int64_t)(time_s * G_USEC_PER_SEC);
}

bool cc_deadline_is_set(void) {
    return deadline_us != NO_DEADLINE;
}

bool cc_deadline_has_passed(void) {
    return cc_deadline_is_set() && get_elapsed_us() >= deadline_us;
}

double cc_deadline_get_remaining_s(void) {
    if (!cc_deadline_is_set())
        return INFINITY;
    return fmax((double)(deadline_us - get_elapsed_us()) / G_USEC_PER_SEC, MIN_REMAINING_S);
}

void cc_deadline_postpone(int64_t duration_us) {
    excluded_us += duration_us;
}

cc_time_slice cc_time_slice_begin(uint32_t part_count) {
    const cc_time_slice slice = {deadline_us};
    const int64_t now_us = get_elapsed_us();
    if (cc_deadline_is_set() && now_us < deadline_us && part_count > 1)
        deadline_us = now_us + (deadline_us - now_us) / part_count;
    return slice;
}

void cc_time_slice_end(cc_time_slice *slice) {
    deadline_us = slice->outer_deadline_us;
}

void cc_deadline_set_requests_stop(bool is_enabled) {
    requests_stop = is_enabled;
}

bool cc_deadline_is_requesting_stop(void) {
    return requests_stop && cc_deadline_has_passed();
}
