// Runs the reachability analysis of one room in a worker, and traces its alarms back to counterexamples.
#include "search/prove/room_search.h"

#include "search/prove/counterexample.h"
#include "search/prove/pattern_cover.h"
#include "search/prove/warm_up.h"
#include "search/replay/body_probe.h"
#include "sim/level/text_map.h"

typedef struct search_request {
    const cc_reachability_options *options;
    bool needs_patterns;
} search_request;

// Returns whether `counts` stays at its interior maximum over at least `stride_px`, the longest step. A
// shorter plateau may be only the gap between two speeds. The two middle cells of an even `length` do not
// count, because symmetry alone makes them equal.
static bool has_plateau(const uint64_t *counts, int32_t length, int32_t stride_px, int32_t tile_px) {
    uint64_t max_count = 1;
    for (int32_t i = 1; i < length - 1; i++)
        max_count = MAX(max_count, counts[i]);
    for (int32_t i = 1, plateau_px = 0; i < length; i++) {
        if (counts[i] != max_count || counts[i - 1] != max_count)
            plateau_px = 0;
        else if (2 * i != length)
            plateau_px += tile_px;
        if (plateau_px >= MAX(stride_px, 1))
            return true;
    }
    return false;
}

static void count_states(const cc_reachability *reachability, cc_room_result *result) {
    const cc_level *level = reachability->room->level;
    uint64_t by_col[CC_MAX_ROOM_SIDE] = {};
    uint64_t by_row[CC_MAX_ROOM_SIDE] = {};
    for (uint32_t i = 0; i < reachability->end; i++) {
        if (cc_state_table_is_first_visit(reachability->table, i)) {
            const cc_cell foot =
                cc_reachability_get_origin(reachability, cc_state_table_get_visit(reachability->table, i));
            by_col[foot.col]++;
            by_row[foot.row]++;
            result->state_count++;
        }
    }
    result->is_wide_enough = has_plateau(by_col, level->cols, reachability->stride_px.col, level->tile_w);
    result->is_tall_enough = has_plateau(by_row, level->rows, reachability->stride_px.row, level->tile_h);
}

// Returns the length of the run in frames, or 0 if none was found.
static uint32_t trace_run(cc_reachability *reachability, const cc_violation *violations, uint32_t count,
                          cc_arena *arena, cc_traced_run *run) {
    g_autoptr(cc_script) script = cc_trace_counterexample(reachability, violations, count);
    if (!script)
        return 0;
    g_autofree char *level_text = cc_text_map_format(reachability->room->level);
    g_autofree char *script_text =
        cc_script_format(script, script->frame_count, &reachability->options->rule->names);
    *run = (cc_traced_run){cc_arena_copy_string(arena, level_text), cc_arena_copy_string(arena, script_text)};
    return script->frame_count;
}

static void add_alarm_group(cc_reachability *reachability, const cc_violation *violations, uint32_t count,
                            bool needs_patterns, cc_room_result *result) {
    const cc_alarm *group = cc_state_table_get_group(reachability->table, violations->group);
    const cc_properties stop_at = reachability->options->stop_at;
    if (stop_at && !(stop_at & CC_BIT(group->property)))
        return;
    g_assert(result->alarms.count < CC_MAX_GROUPS);
    cc_room_alarm *added = &result->alarms.items[result->alarms.count++];
    const uint32_t frame_count =
        trace_run(reachability, violations, count, result->arena, &added->counterexample);
    added->alarm = cc_alarm_make(group->property, frame_count);
    g_strlcpy(added->alarm.signature, group->signature, sizeof added->alarm.signature);
    added->alarm.count = count;
    if (needs_patterns && !reachability->stop_reason && added->counterexample.script_text)
        added->patterns = cc_compute_patterns(reachability, violations, count, result->arena);
}

static void trace_violations(cc_reachability *reachability, bool needs_patterns, cc_room_result *result) {
    g_autoptr(GArray) violations = cc_state_table_list_violations(reachability->table, reachability->end);
    result->alarms.items = cc_arena_allocate(result->arena, CC_MAX_GROUPS * sizeof *result->alarms.items);
    for (uint32_t start = 0, end = 0; start < violations->len; start = end) {
        const cc_violation *first = &g_array_index(violations, cc_violation, start);
        while (end < violations->len && g_array_index(violations, cc_violation, end).group == first->group)
            end++;
        if (first->group != CC_WORST_FRAME_GROUP) {
            add_alarm_group(reachability, first, end - start, needs_patterns, result);
        } else if (!reachability->stop_reason) {
            result->worst_cycles = first->cycles;
            trace_run(reachability, first, end - start, result->arena, &result->worst_run);
        }
    }
}

static bool run_search_job(const void *arguments, void *output, cc_arena *arena, GError **error) {
    const search_request *request = arguments;
    g_autoptr(cc_reachability) reachability = cc_reachability_new(request->options, error);
    if (!reachability || !cc_reachability_run(reachability, error))
        return false;
    const cc_level *level = reachability->room->level;
    g_autofree char *glyphs = cc_room_format_glyphs(reachability->room, reachability->room->inside);
    cc_room_result *result = output;
    *result = (cc_room_result){
        .arena = arena,
        .room = {level->cols, level->rows, level->tile_w, level->tile_h, cc_arena_copy_string(arena, glyphs)},
        .stop_reason = reachability->stop_reason,
        .depth = reachability->depth,
        .step_count = reachability->runs,
        .has_moved = reachability->stride_px.col || reachability->stride_px.row,
        .depends_on_input = reachability->depends_on_input,
        .has_ignored_state = cc_transition_get_rule(reachability->transition)->has_ignored_state};
    count_states(reachability, result);
    trace_violations(reachability, request->needs_patterns, result);
    return true;
}

static bool search_room_once(const search_request *request, cc_room_result *result, GError **error) {
    cc_room_result_clear(result);
    cc_arena *arena = cc_arena_new(error);
    const bool ok = arena && cc_run_isolated(&(cc_isolated_call){.job = run_search_job,
                                                                 .arguments = request,
                                                                 .result = result,
                                                                 .result_size = sizeof *result,
                                                                 .arena = arena},
                                             error);
    result->arena = arena;
    return ok;
}

bool cc_search_room(const cc_reachability_options *options, bool needs_patterns, cc_room_result *result,
                    GError **error) {
    const cc_layout *layout = &options->rule->instance.layout;
    if (!cc_warm_up_liveness(options->rule, options->cols, options->rows, error))
        return false;
    // A search that read a byte pruned from its snapshots is invalid, and is repeated with that byte
    // included.
    for (;;) {
        cc_layout_begin_pruning(layout);
        const bool ok = search_room_once(&(search_request){options, needs_patterns}, result, error);
        if (!cc_layout_end_pruning(layout)) {
            g_assert(!ok || result->stop_reason != CC_STOP_RESTART_WITH_STATE);
            return ok;
        }
        g_clear_error(error);
    }
}

void cc_room_result_clear(cc_room_result *result) {
    cc_arena_free(result->arena);
    *result = (cc_room_result){};
}

static bool run_measure_job(const void *arguments, void *output, cc_arena *, GError **error) {
    const cc_reachability_options *options = arguments;
    g_autoptr(cc_room) room = cc_room_new(options->rule, options->cols, options->rows, error);
    cc_body_rect body;
    cc_rule_begin_proof(options->rule);
    if (!room || !cc_room_find_start(room, options->rule, &body, error))
        return false;
    *(cc_cell *)output = (cc_cell){(body.box.right - body.box.left - 1) / room->level->tile_w + 1,
                                   (body.box.bottom - body.box.top - 1) / room->level->tile_h + 1};
    return true;
}

bool cc_measure_body_cells(const cc_reachability_options *options, cc_cell *size, GError **error) {
    return cc_run_isolated(
        &(cc_isolated_call){
            .job = run_measure_job, .arguments = options, .result = size, .result_size = sizeof *size},
        error);
}

static bool run_rejection_job(const void *arguments, void *is_rejected, cc_arena *, GError **error) {
    const cc_reachability_options *options = arguments;
    g_autoptr(cc_room) room = cc_room_new(options->rule, options->cols, options->rows, error);
    if (!room)
        return false;
    cc_level *level = room->level;
    cc_rule_begin_proof(options->rule);
    for (level->start_y = 1; level->start_y <= cc_level_get_height_px(level); level->start_y++) {
        for (level->start_x = 0; level->start_x < cc_level_get_width_px(level); level->start_x++) {
            cc_rule_fault.violated = 0;
            if (cc_probe_body(options->rule, level).is_observed || cc_rule_fault.violated)
                return true;
        }
    }
    *(bool *)is_rejected = true;
    return true;
}

bool cc_is_size_rejected(cc_rule *rule, cc_cell size, bool *is_rejected, GError **error) {
    const cc_reachability_options options = {.rule = rule, .cols = size.col, .rows = size.row};
    return cc_run_isolated(&(cc_isolated_call){.job = run_rejection_job,
                                               .arguments = &options,
                                               .result = is_rejected,
                                               .result_size = sizeof *is_rejected},
                           error);
}
