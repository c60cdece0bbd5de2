// Shrinks a failing operation sequence.
#include "search/replay/operations/sequence_shrinker.h"

#include "search/replay/shrink_budget.h"
#include "sim/process/workers.h"

#include <math.h>
#include <string.h>

// Work is counted in steps and results, plus RUN_COST per run and the much larger HANG_COST per hang.
enum {
    MAX_WORK = 2000000,
    RUN_COST = 200,
    POOL_CHECK_COST = 50,
    HANG_COST = MAX_WORK / 16,
    MAX_SIMPLIFIED_OPERATIONS = 64
};

enum { NEAR_CELLS = 4 };

typedef struct shrinker {
    cc_sequence_runner *runner;
    const cc_rule *rule;
    cc_sequence *best;
    cc_alarm *alarm;
    cc_sequence_outcome *outcome;
    cc_shrink_budget budget;
    bool improved;
} shrinker;

static bool is_same_sequence(const cc_sequence *a, const cc_sequence *b) {
    return a->cell_w == b->cell_w && a->cell_h == b->cell_h && a->count == b->count &&
           (!a->count || memcmp(a->operations, b->operations, a->count * sizeof *a->operations) == 0);
}

static uint64_t get_cost(const cc_sequence *sequence, const cc_sequence_outcome *outcome) {
    uint64_t cost = RUN_COST;
    for (uint32_t i = 0; i < sequence->count; i++)
        cost += sequence->operations[i].count;
    const cc_broadphase_counts *counts = &outcome->result_counts;
    return cost + POOL_CHECK_COST * outcome->pool_checks + counts->queries + counts->expected / 16 +
           counts->extra;
}

// Takes ownership of `owned`, and stores it in `self->best` if it raises an alarm in the group of
// `self->alarm`.
static bool try_candidate(shrinker *self, cc_sequence *owned) {
    g_autoptr(cc_sequence) candidate = owned;
    cc_sequence_outcome *outcome = self->outcome;
    cc_sequence_normalize(candidate, self->rule);
    if (cc_shrink_budget_is_exhausted(&self->budget) || cc_is_stop_requested() ||
        is_same_sequence(candidate, self->best))
        return false;
    cc_sequence_runner_run(self->runner, candidate, false, outcome);
    const cc_alarm *alarm =
        cc_shrink_check_candidate(&self->budget, get_cost(candidate, outcome), &outcome->common, self->alarm);
    if (!alarm)
        return false;
    *self->alarm = *alarm;
    candidate->count = self->alarm->frames;
    cc_sequence_free(self->best);
    self->best = g_steal_pointer(&candidate);
    return self->improved = true;
}

static bool try_removal(shrinker *self, uint32_t first, uint32_t count) {
    cc_sequence *candidate = cc_sequence_copy(self->best);
    cc_operation *gap = candidate->operations + first;
    candidate->count -= count;
    memmove(gap, gap + count, (candidate->count - first) * sizeof *gap);
    return try_candidate(self, candidate);
}

// Queries dominate the run time, so first try removing every query except the last operation.
static void remove_queries(shrinker *self) {
    cc_sequence *candidate = cc_sequence_copy(self->best);
    candidate->count = 0;
    for (uint32_t i = 0; i < self->best->count; i++)
        if (cc_operation_has_id(self->best->operations[i].kind) || i + 1 == self->best->count)
            candidate->operations[candidate->count++] = self->best->operations[i];
    try_candidate(self, candidate);
}

static void remove_operations(shrinker *self) {
    for (uint32_t size = (self->best->count + 1) / 2; size; size = size == 1 ? 0 : (size + 1) / 2)
        for (uint32_t first = 0; first < self->best->count && !cc_shrink_budget_is_exhausted(&self->budget);)
            if (!try_removal(self, first, MIN(size, self->best->count - first)))
                first += size;
}

static bool try_operation(shrinker *self, uint32_t index, const cc_operation *operation) {
    if (index >= self->best->count)
        return false;
    cc_sequence *candidate = cc_sequence_copy(self->best);
    candidate->operations[index] = *operation;
    return try_candidate(self, candidate);
}

// Returns `operation` without its first (if `from_front`) or last `steps` steps.
static cc_operation shorten_operation(cc_operation operation, uint32_t steps, bool from_front) {
    if (from_front) {
        const cc_bounds box = cc_operation_get_box(&operation, steps);
        operation.id = (uint16_t)cc_operation_get_id(&operation, steps);
        operation.x = box.left;
        operation.y = box.top;
    }
    operation.count -= steps;
    return operation;
}

static void remove_steps(shrinker *self, uint32_t index, bool from_front) {
    for (uint32_t steps = UINT32_MAX; steps && index < self->best->count;) {
        const cc_operation *operation = &self->best->operations[index];
        steps = MIN(steps, operation->count - 1);
        const cc_operation shorter = shorten_operation(*operation, steps, from_front);
        if (!steps || !try_operation(self, index, &shorter))
            steps /= 2;
    }
}

// Whether `a` is simpler than `b`: integers before fractions, small before large, positive before negative.
static bool is_simpler(float a, float b) {
    if ((a == floorf(a)) != (b == floorf(b)))
        return a == floorf(a);
    if (a != floorf(a))
        return (a * 4 == floorf(a * 4) && b * 4 != floorf(b * 4)) || fabsf(a) <= fabsf(b) - 1;
    return fabsf(a) < fabsf(b) || (a == -b && a > b);
}

// Moves the float at byte `offset` of operation `index` toward `target`.
static void simplify_number(shrinker *self, uint32_t index, size_t offset, float target, float cell) {
    for (bool again = true; again && index < self->best->count;) {
        cc_operation operation = self->best->operations[index];
        float *number = &G_STRUCT_MEMBER(float, &operation, offset);
        const float distance = *number - target;
        const float sign = distance < 0 ? -1 : 1;
        const float candidates[] = {0,
                                    1,
                                    -1,
                                    cell,
                                    truncf(distance / 16),
                                    truncf(distance / 2),
                                    truncf(distance),
                                    truncf(distance) + sign,
                                    roundf(distance * 2) / 2,
                                    truncf(distance / cell) * cell,
                                    truncf(distance * 7 / 8),
                                    distance - sign * cell,
                                    -distance};
        again = false;
        for (size_t i = 0; i < G_N_ELEMENTS(candidates) && !again; i++) {
            *number = candidates[i] + target;
            again = is_simpler(*number - target, distance) && try_operation(self, index, &operation);
        }
    }
}

static void simplify_operation(shrinker *self, uint32_t index) {
    static const size_t numbers[] = {offsetof(cc_operation, x),  offsetof(cc_operation, y),
                                     offsetof(cc_operation, w),  offsetof(cc_operation, h),
                                     offsetof(cc_operation, dx), offsetof(cc_operation, dy)};
    remove_steps(self, index, false);
    remove_steps(self, index, true);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        const float cell = (float)(i % 2 ? self->best->cell_h : self->best->cell_w);
        // Sizes shrink toward half a cell, because an empty box would suggest that the failure requires a
        // zero size.
        const bool is_size =
            numbers[i] == offsetof(cc_operation, w) || numbers[i] == offsetof(cc_operation, h);
        simplify_number(self, index, numbers[i], is_size ? ceilf(cell / 2) : 0, cell);
    }
    for (uint32_t part = 0; part < 4 && index < self->best->count; part++) {
        cc_operation operation = self->best->operations[index];
        operation.across = part == 0 ? 0 : operation.across;
        operation.group = part == 1 ? 0 : operation.group;
        operation.flags = part == 2 ? 0 : operation.flags;
        operation.lone = part == 3 ? 0 : operation.lone;
        try_operation(self, index, &operation);
    }
}

// Renumbers the proxies from 0 in order of first use.
static void renumber_proxies(shrinker *self) {
    cc_sequence *candidate = cc_sequence_copy(self->best);
    uint16_t next = 0;
    for (uint32_t i = 0; i < candidate->count; i++) {
        const cc_operation *operation = &self->best->operations[i];
        if (!cc_operation_has_id(operation->kind))
            continue;
        uint32_t first = 0;
        while (!cc_operation_has_id(self->best->operations[first].kind) ||
               self->best->operations[first].id != operation->id)
            first++;
        candidate->operations[i].id = first < i ? candidate->operations[first].id : next;
        if (first == i)
            next = (uint16_t)(next + (operation->repeats ? 1 : operation->count));
    }
    try_candidate(self, candidate);
}

// Translates all boxes so that the alarm is near the origin. A multiple of the cell size preserves overlaps.
static void translate_to_origin(shrinker *self, bool vertical) {
    const int32_t cell = vertical ? self->best->cell_h : self->best->cell_w;
    const int32_t cells = (vertical ? self->alarm->y : self->alarm->x) / cell;
    if (cells > -NEAR_CELLS && cells < NEAR_CELLS)
        return;
    cc_sequence *candidate = cc_sequence_copy(self->best);
    for (uint32_t i = 0; i < candidate->count; i++)
        *(vertical ? &candidate->operations[i].y : &candidate->operations[i].x) -= (float)(cells * cell);
    try_candidate(self, candidate);
}

static void use_default_cell_size(shrinker *self, bool rescales) {
    cc_sequence *candidate = cc_sequence_copy(self->best);
    const float scale_x = CC_DEFAULT_CELL_PX / (float)candidate->cell_w;
    const float scale_y = CC_DEFAULT_CELL_PX / (float)candidate->cell_h;
    for (uint32_t i = 0; rescales && !self->rule->proxy_limits.cell && i < candidate->count; i++) {
        cc_operation *operation = &candidate->operations[i];
        operation->x = roundf(operation->x * scale_x) + 0.0f; // converts -0 to 0
        operation->y = roundf(operation->y * scale_y) + 0.0f;
        operation->w = roundf(operation->w * scale_x);
        operation->h = roundf(operation->h * scale_y);
    }
    candidate->cell_w = candidate->cell_h = CC_DEFAULT_CELL_PX;
    try_candidate(self, candidate);
}

static void run_all_passes(shrinker *self) {
    remove_queries(self);
    for (bool first = true; first || self->improved; first = false) {
        self->improved = false;
        remove_operations(self);
        if (self->best->count > MAX_SIMPLIFIED_OPERATIONS)
            continue;
        translate_to_origin(self, false);
        translate_to_origin(self, true);
        renumber_proxies(self);
        use_default_cell_size(self, false);
        if (first)
            use_default_cell_size(self, true);
        for (uint32_t i = 0; i < self->best->count; i++)
            simplify_operation(self, i);
    }
}

// Shrinks a hanging sequence with a short watchdog timeout. Boxes are not simplified, because a smaller box
// may be slow but not hang.
static void shrink_hang(shrinker *self) {
    cc_watchdog_set_timeout_ms(CC_EXPECTED_HANG_TIMEOUT_MS);
    remove_operations(self);
    cc_watchdog_set_timeout_ms(CC_HANG_TIMEOUT_MS);
}

cc_sequence *cc_sequence_shrink(cc_sequence_runner *runner, const cc_rule *rule, const cc_sequence *sequence,
                                cc_alarm *alarm) {
    g_autofree cc_sequence_outcome *outcome = g_new(cc_sequence_outcome, 1);
    cc_sequence start = *sequence;
    start.count = MIN(start.count, alarm->frames);
    shrinker self = {runner, rule,    cc_sequence_copy(&start),
                     alarm,  outcome, .budget = {.max_work = MAX_WORK, .hang_work = HANG_COST}};
    (alarm->property == CC_HANG ? shrink_hang : run_all_passes)(&self);
    return self.best;
}
