// The work limit and the acceptance test that every shrinker uses. Work is counted in steps, not in time, so
// a shrunk case is the same on every machine, unless the deadline of --time passes first.
#pragma once

#include "search/replay/outcome.h"
#include "sim/process/deadline.h"

typedef struct cc_shrink_budget {
    uint64_t max_work;
    uint64_t hang_work; // the additional cost of a candidate that hangs
    uint64_t work;      // number of steps spent so far
} cc_shrink_budget;

static inline bool cc_shrink_budget_is_exhausted(const cc_shrink_budget *budget) {
    return budget->work > budget->max_work || cc_deadline_has_passed();
}

/// Adds `work` to `budget` for the candidate that produced `outcome`. Returns the candidate's alarm in the
/// group of `target`, or nullptr if it has no alarm in that group.
static inline const cc_alarm *cc_shrink_check_candidate(cc_shrink_budget *budget, uint64_t work,
                                                        const cc_case_outcome *outcome,
                                                        const cc_alarm *target) {
    budget->work += work + (outcome->violated & CC_BIT(CC_HANG) ? budget->hang_work : 0);
    return cc_alarm_groups_find(&outcome->groups, target);
}
