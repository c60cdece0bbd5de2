// The control loop of a proof.
//
// The first room is a few cells larger than the body. It grows until the state counts reach a plateau, and a
// rule with few states is then searched in the largest room that it accepts. If a search raises only
// spurious alarms, the abstraction is refined: the search is repeated with more cells tracked.
#include "search/prove/proof.h"

#include "search/replay/confirm.h"
#include "sim/process/deadline.h"

constexpr double DEFAULT_TIME_S = 600;
constexpr uint32_t MAX_BUTTONS = 16;
// EXTRA_CELLS is the number of cells added to the body's size for the first room. EXTRA_FALL_CELLS applies to
// the height unless the rule is top-down.
constexpr int32_t EXTRA_CELLS = 4;
constexpr int32_t EXTRA_FALL_CELLS = 9;
constexpr int32_t MAX_REFINEMENTS = 2;
// The largest room is searched only if the measured state count is within MAX_STATES_BEFORE_LARGEST and the
// extrapolated state count is within MAX_STATES_IN_LARGEST.
constexpr int64_t MAX_STATES_BEFORE_LARGEST = 4000;
constexpr int64_t MAX_STATES_IN_LARGEST = 250'000;
constexpr uint64_t MAX_UNSHARDED_VISITS = 25'000;

typedef struct size_iteration {
    cc_proof *proof;
    cc_reachability_options options;
    int32_t refinement_count;
    bool is_done;
} size_iteration;

static int32_t clamp_room_side(int32_t cells, int32_t min, int32_t max) {
    return MIN(MAX(cells, min), max ? MIN(max, CC_MAX_ROOM_SIDE) : CC_MAX_ROOM_SIDE);
}

static void set_room_size(size_iteration *self, int32_t cols, int32_t rows) {
    const cc_limits *limits = &self->proof->rule->contract.levels;
    self->options.cols = clamp_room_side(cols, limits->min_cols, limits->max_cols);
    self->options.rows = clamp_room_side(rows, limits->min_rows, limits->max_rows);
}

static bool choose_first_room(size_iteration *self, GError **error) {
    const cc_contract *contract = &self->proof->rule->contract;
    const cc_limits *limits = &contract->levels;
    if (MAX(limits->min_cols, limits->min_rows) > CC_MAX_ROOM_SIDE)
        return cc_fail(
            error, "%s requires levels of at least %d by %d cells, but a proof's room has at most %d a side",
            self->proof->rule->spec->argument, limits->min_cols, limits->min_rows, CC_MAX_ROOM_SIDE);
    self->options.cols = self->proof->size.col;
    self->options.rows = self->proof->size.row;
    if (self->proof->size.col)
        return true;
    cc_cell body = {};
    set_room_size(self, 2 * EXTRA_CELLS, 2 * EXTRA_CELLS);
    if (!cc_measure_body_cells(&self->options, &body, nullptr)) { // the rule may load only full-size levels
        set_room_size(self, limits->max_cols ? limits->max_cols : 2 * EXTRA_CELLS,
                      limits->max_rows ? limits->max_rows : 2 * EXTRA_CELLS);
        return cc_measure_body_cells(&self->options, &body, error);
    }
    const int32_t border = limits->framed ? 2 : 0;
    set_room_size(self, (body.col + border + EXTRA_CELLS) | 1,
                  contract->top_down ? (body.row + border + EXTRA_CELLS) | 1
                                     : body.row + border + EXTRA_FALL_CELLS);
    return true;
}

static bool confirm_alarms(cc_proof *proof, GError **error) {
    CC_FOR_EACH (group, &proof->last_search.alarms) {
        const cc_traced_run *counterexample = &group->counterexample;
        if (!counterexample->script_text)
            continue;
        g_autoptr(cc_finding) finding =
            cc_run_new_finding(&(const cc_check){.search = CC_SEARCH_PROVE}, proof->rule, &group->alarm);
        cc_finding_set_case(finding, CC_CASE_SCRIPT, counterexample->level_text, counterexample->script_text);
        group->is_confirmed = proof->reference != nullptr; // a replay of one rule cannot show a difference
        if (!group->is_confirmed &&
            !cc_finding_reproduce(proof->run, proof->rule, finding, &group->is_confirmed, error))
            return false;
        if (group->is_confirmed)
            g_ptr_array_add(proof->findings, g_steal_pointer(&finding));
    }
    return true;
}

static bool search_room(cc_proof *proof, const cc_reachability_options *options, GError **error) {
    cc_run_show_progress(proof->run, "proving %s on every map of %d by %d cells", proof->rule->spec->name,
                         options->cols, options->rows);
    proof->is_partial = options->shards > 1;
    return cc_search_room(options, proof->needs_patterns && !proof->is_partial, &proof->last_search, error);
}

// Only a long search with no alarm is split. Every shard runs any other search in full, so that all shards
// choose the same rooms and report the same findings.
static bool search_as_shard(size_iteration *self, GError **error) {
    cc_proof *proof = self->proof;
    const cc_room_result *result = &proof->last_search;
    cc_reachability_options unsharded = self->options;
    unsharded.shard = 0;
    unsharded.shards = 1;
    if (self->options.shards > 1) {
        cc_reachability_options bounded = unsharded;
        bounded.max_visits = MIN(unsharded.max_visits - 1, MAX_UNSHARDED_VISITS) +
                             1; // a `max_visits` of 0 (no limit) wraps around
        if (!search_room(proof, &bounded, error))
            return false;
        if (result->stop_reason != CC_STOP_RUN_LIMIT)
            return true;
        if (!result->alarms.count && !search_room(proof, &self->options, error))
            return false;
        if (!result->alarms.count)
            return true;
    }
    self->options = unsharded;
    return search_room(proof, &unsharded, error);
}

// Stops the iteration and marks the proof as inconclusive. Takes ownership of `message`.
static void stop_as_inconclusive(size_iteration *self, cc_reason_kind kind, char *message) {
    self->proof->inconclusive = (cc_reason){kind, message};
    self->is_done = true;
}

static void refine_abstraction(size_iteration *self) {
    const cc_room_result *result = &self->proof->last_search;
    if (self->refinement_count++ == MAX_REFINEMENTS)
        stop_as_inconclusive(
            self, CC_REASON_NOT_REPRODUCED,
            g_strdup_printf("no counterexample was confirmed for the alarms raised with cells "
                            "tracked up to %d px from the body",
                            self->options.margin_px));
    self->options.margin_px += MAX(result->room.tile_w, result->room.tile_h);
}

static bool needs_wider_room(const cc_proof *proof) {
    return !proof->last_search.is_wide_enough &&
           proof->last_search.room.cols != proof->rule->contract.levels.max_cols;
}

static bool needs_taller_room(const cc_proof *proof) {
    return !proof->last_search.is_tall_enough &&
           proof->last_search.room.rows != proof->rule->contract.levels.max_rows;
}

static bool is_largest_room_feasible(const cc_proof *proof) {
    const cc_limits *limits = &proof->rule->contract.levels;
    const cc_room_result *result = &proof->last_search;
    const int64_t max_cells = (int64_t)limits->max_cols * limits->max_rows;
    return !proof->is_partial && result->state_count <= MAX_STATES_BEFORE_LARGEST && max_cells &&
           MAX(limits->max_cols, limits->max_rows) <= CC_MAX_ROOM_SIDE &&
           result->state_count * max_cells / ((int64_t)result->room.cols * result->room.rows) <=
               MAX_STATES_IN_LARGEST;
}

static void choose_next_room(size_iteration *self) {
    cc_proof *proof = self->proof;
    const cc_limits *limits = &proof->rule->contract.levels;
    const int32_t cols = self->options.cols;
    const int32_t rows = self->options.rows;
    const bool needs_width = needs_wider_room(proof);
    const bool needs_height = needs_taller_room(proof);
    if (!proof->is_partial)
        proof->largest_proved_size = (cc_cell){cols, rows};
    if (needs_width || needs_height)
        set_room_size(self, needs_width ? (cols + cols / 2) | 1 : cols,
                      needs_height ? rows + (rows + 1) / 2 : rows);
    else if (is_largest_room_feasible(proof))
        set_room_size(self, limits->max_cols, limits->max_rows);
    self->is_done =
        proof->size.col || proof->is_partial || (cols == self->options.cols && rows == self->options.rows);
}

static bool run_iteration(size_iteration *self, GError **error) {
    cc_proof *proof = self->proof;
    if (!search_as_shard(self, error) || !confirm_alarms(proof, error))
        return false;
    const cc_room_result *result = &proof->last_search;
    const cc_stop_reason stop_reason = result->stop_reason;
    if (stop_reason && stop_reason != CC_STOP_FIRST_FINDING)
        stop_as_inconclusive(self, cc_stop_reason_get_kind(stop_reason),
                             g_strdup(cc_stop_reason_describe(stop_reason, proof->rule)));
    else if (proof->findings->len)
        self->is_done = true;
    else if (result->alarms.count || stop_reason)
        refine_abstraction(self);
    else if (!result->state_count && !proof->is_partial)
        stop_as_inconclusive(
            self, CC_REASON_NOTHING_CHECKED,
            g_strdup_printf("no map of %d by %d cells has a legal start; choose a larger room with --size",
                            result->room.cols, result->room.rows));
    else
        choose_next_room(self);
    return true;
}

bool cc_proof_run(cc_proof *proof, GError **error) {
    const cc_budget *budget = &proof->run->budget;
    const cc_rule *rule = proof->rule;
    if (!rule->mover)
        return cc_fail(error, "a proof requires a mover, but rule %s is a partitioner", rule->spec->name);
    if (rule->button_count > MAX_BUTTONS)
        return cc_fail(error, "%s has %u buttons; the maximum for a proof is %u", rule->spec->name,
                       rule->button_count, MAX_BUTTONS);
    const double time_s =
        budget->time_s > 0 ? MIN(budget->time_s, cc_deadline_get_remaining_s()) : DEFAULT_TIME_S;
    if (!proof->deadline_us)
        proof->deadline_us = g_get_monotonic_time() + (int64_t)(time_s * G_USEC_PER_SEC);
    size_iteration self = {.proof = proof,
                           .options = {.rule = proof->rule,
                                       .reference = proof->reference,
                                       .margin_px = 1 + rule->contract.tolerance.gap_px,
                                       .stop_at = proof->stop_at,
                                       .shard = budget->shard,
                                       .shards = budget->shards,
                                       .jobs = budget->jobs,
                                       .max_visits = budget->runs,
                                       .deadline_us = proof->deadline_us,
                                       .memory_bytes = budget->memory_mb << 20}};
    proof->findings = g_ptr_array_new_with_free_func((GDestroyNotify)cc_finding_free);
    bool ok = choose_first_room(&self, error);
    while (ok && !self.is_done)
        ok = run_iteration(&self, error);
    // Every outcome has evidence: a complete search with no alarm, a finding, or a reason.
    g_assert(!ok || cc_proof_is_proved(proof) == (!proof->findings->len && !proof->inconclusive.kind));
    return ok;
}

bool cc_proof_is_proved(const cc_proof *proof) {
    const cc_room_result *result = &proof->last_search;
    return result->stop_reason == CC_STOP_NONE && !result->alarms.count &&
           (result->state_count || proof->is_partial) && proof->inconclusive.kind == CC_REASON_NONE;
}

void cc_proof_reject_if_vacuous(cc_proof *proof) {
    const cc_room_result *result = &proof->last_search;
    const char *problem = !result->has_moved ? "no step moves the body and continues the run"
                          : proof->rule->button_count && !result->depends_on_input
                              ? "no button has any effect"
                              : nullptr;
    if (problem && cc_proof_is_proved(proof))
        proof->inconclusive = (cc_reason){
            CC_REASON_NOTHING_CHECKED,
            g_strdup_printf(
                "%s in the room of %d by %d cells; check the adapter's step and observe functions%s", problem,
                result->room.cols, result->room.rows, proof->size.col ? ", or choose a larger --size" : "")};
}

void cc_proof_clear(cc_proof *proof) {
    cc_room_result_clear(&proof->last_search);
    cc_room_result_clear(&proof->worst_search);
    g_clear_pointer(&proof->findings, g_ptr_array_unref);
    cc_reason_clear(&proof->inconclusive);
}
