// Proves each room size that a contract accepts, from the smallest to the largest.
#include "search/prove/size_sweep.h"

double cc_estimate_proof_steps(uint64_t measured_step_count, int64_t measured_cell_count,
                               int64_t cell_count) {
    return (double)measured_step_count * (double)cell_count / (double)measured_cell_count;
}

static int64_t sum_range(int32_t min, int32_t max) {
    return (int64_t)(min + max) * (max - min + 1) / 2;
}

static cc_size_range get_accepted_sizes(const cc_limits *limits) {
    return (cc_size_range){MAX(limits->min_cols, 1), MAX(limits->min_rows, 1), limits->max_cols,
                           limits->max_rows};
}

// Returns a message that explains why not all levels accepted by the contract can be searched, or nullptr if
// all can.
static char *format_obstacle(const cc_proof *proof, uint64_t max_step_count) {
    const cc_limits *limits = &proof->rule->contract.levels;
    const cc_size_range sizes = get_accepted_sizes(limits);
    const cc_room_result *result = &proof->last_search;
    if (!sizes.max_cols || !sizes.max_rows)
        return g_strdup("the contract sets no max-cols or no max-rows");
    if (MAX(sizes.max_cols, sizes.max_rows) > CC_MAX_ROOM_SIDE)
        return g_strdup_printf("the contract accepts up to %d by %d cells, and a room has at most %d a side",
                               sizes.max_cols, sizes.max_rows, CC_MAX_ROOM_SIDE);
    if (!limits->tile_w || !limits->tile_h)
        return g_strdup(
            "the contract accepts cells of any size, since it sets no tile-width or no tile-height");
    if (!limits->glyphs)
        return g_strdup("the contract accepts any tile, since it lists no glyphs");
    const int64_t base_cell_count = (int64_t)result->room.cols * result->room.rows;
    const int64_t total_cell_count =
        sum_range(sizes.min_cols, sizes.max_cols) * sum_range(sizes.min_rows, sizes.max_rows);
    const double step_count =
        cc_estimate_proof_steps(result->step_count, base_cell_count, total_cell_count - base_cell_count);
    if (max_step_count && step_count > (double)max_step_count)
        return g_strdup_printf(
            "the contract's other sizes, up to %d by %d cells, need about %.0f million steps and are "
            "searched only with --time",
            sizes.max_cols, sizes.max_rows, step_count / 1e6);
    return nullptr;
}

static void set_inconclusive(cc_proof *proof, cc_reason_kind kind, const char *obstacle) {
    const cc_proof_room *room = &proof->last_search.room;
    proof->inconclusive = (cc_reason){
        kind, g_strdup_printf(
                  "no map of %d by %d cells has a fault, but %s; pass --size %dx%d to prove only that size, "
                  "or narrow the limits under [contract], and run fuzz for the other sizes",
                  room->cols, room->rows, obstacle, room->cols, room->rows)};
}

static void swap_searches(cc_proof *a, cc_proof *b) {
    const cc_room_result result = a->last_search;
    a->last_search = b->last_search;
    b->last_search = result;
}

// Searches the room of `size`, and adds the outcome to `proof`. Sets `is_proved` if no map of that size has a
// fault.
static bool search_size(cc_proof *proof, cc_cell size, bool *is_proved, GError **error) {
    cc_run run = *proof->run;
    run.budget.shard = 0;
    run.budget.shards = 1;
    g_auto(cc_proof) other = {.run = &run,
                              .rule = proof->rule,
                              .reference = proof->reference,
                              .size = size,
                              .stop_at = proof->stop_at,
                              .needs_patterns = proof->needs_patterns,
                              .deadline_us = proof->deadline_us};
    g_autoptr(GError) failure = nullptr;
    if (!cc_proof_run(&other, &failure)) {
        if (!cc_is_size_rejected(proof->rule, size, is_proved, error))
            return false;
        g_autofree char *obstacle = g_strdup_printf("the room of %d by %d cells cannot be searched (%s)",
                                                    size.col, size.row, failure->message);
        if (!*is_proved)
            set_inconclusive(proof, CC_REASON_UNSUPPORTED, obstacle);
        return true;
    }
    const cc_room_result *result = &other.last_search;
    *is_proved = result->stop_reason == CC_STOP_NONE && !result->alarms.count; // even with no legal start
    if (other.findings->len) {
        swap_searches(proof, &other);
        g_ptr_array_extend_and_steal(proof->findings, g_steal_pointer(&other.findings));
        proof->is_partial = false;
    } else if (!*is_proved) {
        g_autofree char *obstacle = g_strdup_printf("the search of %d by %d cells is inconclusive (%s)",
                                                    size.col, size.row, other.inconclusive.message);
        set_inconclusive(proof, other.inconclusive.kind, obstacle);
    } else {
        proof->other_state_count += result->state_count;
        proof->other_step_count += result->step_count;
        if (result->worst_cycles > MAX(proof->last_search.worst_cycles, proof->worst_search.worst_cycles)) {
            cc_room_result_clear(&proof->worst_search);
            proof->worst_search = *result;
            other.last_search = (cc_room_result){};
        }
    }
    return true;
}

bool cc_proof_sweep_sizes(cc_proof *proof, uint64_t max_step_count, GError **error) {
    g_assert(cc_proof_is_proved(proof) && !proof->size.col);
    g_autofree char *obstacle = format_obstacle(proof, max_step_count);
    if (obstacle) {
        set_inconclusive(proof, CC_REASON_INCOMPLETE, obstacle);
        return true;
    }
    const cc_size_range sizes = get_accepted_sizes(&proof->rule->contract.levels);
    const cc_cell proved = {proof->last_search.room.cols, proof->last_search.room.rows};
    bool is_proved = true;
    for (int32_t rows = sizes.min_rows; is_proved && rows <= sizes.max_rows; rows++)
        for (int32_t cols = sizes.min_cols; is_proved && cols <= sizes.max_cols; cols++)
            if ((cols != proved.col || rows != proved.row) &&
                !search_size(proof, (cc_cell){cols, rows}, &is_proved, error))
                return false;
    g_assert(is_proved == cc_proof_is_proved(proof));
    if (is_proved)
        proof->proved_sizes = sizes;
    return true;
}
