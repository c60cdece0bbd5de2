// Checks a partitioner against a mover's trajectory.
#include "search/replay/operations/actors.h"

#include "oracles/filter_oracle.h"
#include "reports/model/replay_details.h"
#include "search/replay/case_types.h"
#include "search/replay/confirm.h"
#include "search/replay/operations/sequence_case.h"
#include "search/replay/operations/sequence_text.h"
#include "search/replay/replay.h"
#include "search/replay/script_runner.h"
#include "sim/process/isolated.h"

#include <math.h>

// After a leak, a violation whose shrunk sequence has more than EXHAUSTION_OPERATION_COUNT operations is
// attributed to pool exhaustion.
constexpr uint32_t EXHAUSTION_OPERATION_COUNT = 100;

// The body's box at the start and after each frame. The mover is deterministic, so all actors share one path.
typedef struct body_path {
    cc_bounds *boxes;
    uint32_t count;
} body_path;

static void record_box(void *context, const cc_simulation *simulation, cc_properties) {
    body_path *path = context;
    const cc_body *body = &simulation->body;
    path->boxes[path->count++] =
        (cc_bounds){(float)body->x, (float)body->y, (float)(body->x + body->w), (float)(body->y + body->h)};
}

static cc_operation make_box_operation(const cc_rule *partitioner, cc_operation_kind kind, uint32_t id,
                                       cc_bounds box) {
    if (!partitioner->proxy_limits.fractions)
        box = (cc_bounds){floorf(box.left), floorf(box.top), ceilf(box.right), ceilf(box.bottom)};
    const cc_filter *filter = &partitioner->partitioner->filter;
    return (cc_operation){.kind = (uint8_t)kind,
                          .id = (uint16_t)id,
                          .count = 1,
                          .x = box.left,
                          .y = box.top,
                          .w = box.right - box.left,
                          .h = box.bottom - box.top,
                          .group = kind == CC_INSERT ? id % MAX(filter->groups, 1) : 0,
                          .flags = kind == CC_INSERT ? cc_make_low_mask(filter->flag_bits) : 0};
}

static cc_sequence *make_staggered_sequence(const cc_actors *actors, const body_path *path,
                                            const cc_rule *partitioner) {
    GArray *operations = g_array_new(false, false, sizeof(cc_operation));
    for (uint32_t frame = 0; frame < path->count; frame++) {
        for (uint32_t id = 0; id < actors->count; id++) {
            const uint64_t frame_offset = (uint64_t)id * path->count / actors->count;
            const uint32_t path_index = (uint32_t)((frame + frame_offset) % path->count);
            if (frame && !path_index)
                g_array_append_vals(operations, &(cc_operation){CC_REMOVE, .id = (uint16_t)id, .count = 1},
                                    1);
            const cc_operation operation = make_box_operation(
                partitioner, frame && path_index ? CC_MOVE : CC_INSERT, id, path->boxes[path_index]);
            g_array_append_val(operations, operation);
        }
        g_array_append_vals(operations, &(cc_operation){CC_CHECK, .count = 1}, 1);
    }
    const int32_t fixed_cell_px = partitioner->proxy_limits.cell;
    cc_sequence *sequence = g_new(cc_sequence, 1);
    *sequence =
        (cc_sequence){fixed_cell_px ? fixed_cell_px : actors->level->tile_w,
                      fixed_cell_px ? fixed_cell_px : actors->level->tile_h, operations->len, nullptr};
    sequence->operations = (cc_operation *)g_array_free(operations, false);
    return sequence;
}

static bool validate_path(const cc_actors *actors, const body_path *path, const cc_rule *partitioner,
                          GError **error) {
    for (uint32_t frame = 0; frame < path->count; frame++) {
        const cc_operation operation = make_box_operation(partitioner, CC_MOVE, 0, path->boxes[frame]);
        const char *violation = cc_operation_check_limits(&operation, &partitioner->proxy_limits);
        if (violation)
            return cc_fail(error, "%s: %s cannot store the body on frame %u: its box, %s, %s",
                           actors->script_name, partitioner->spec->name, frame,
                           cc_format_box(path->boxes[frame]).text, violation);
    }
    return true;
}

static bool validate_actor_count(const cc_actors *actors, const cc_rule *partitioner, GError **error) {
    if (!actors->count || actors->count > partitioner->proxy_limits.proxies)
        return cc_fail(error, "%s takes from 1 to %u actors, not %u", partitioner->spec->name,
                       partitioner->proxy_limits.proxies, actors->count);
    return (uint64_t)(actors->count + 1) * (actors->script->frame_count + 2) <= CC_MAX_SEQUENCE_STEPS ||
           cc_fail(error,
                   "%s: %u actors for %u frames exceed the limit of %d steps; reduce --actors or shorten the "
                   "script",
                   actors->script_name, actors->count, actors->script->frame_count, CC_MAX_SEQUENCE_STEPS);
}

static bool record_path_in_worker(const void *arguments, void *result, cc_arena *arena, GError **error) {
    const cc_actors *actors = arguments;
    body_path *path = result;
    path->boxes = cc_arena_allocate(arena, ((size_t)actors->script->frame_count + 1) * sizeof *path->boxes);
    g_autofree cc_case_outcome *outcome = g_new(cc_case_outcome, 1);
    const cc_script_job job = {actors->mover,         actors->level,          actors->script,
                               .skips_details = true, .on_frame = record_box, .context = path};
    return cc_script_run(&job, outcome, error) &&
           cc_case_outcome_check_accepted(outcome, actors->mover, actors->level, error);
}

cc_sequence *cc_actors_make_sequence(const cc_actors *actors, const cc_rule *partitioner, GError **error) {
    if (!cc_rule_require_partitioner(partitioner, error) || !validate_actor_count(actors, partitioner, error))
        return nullptr;
    g_autoptr(cc_arena) arena = cc_arena_new(error);
    g_autofree char *termination =
        nullptr; // A crash of the worker only shortens the path; the mover's own check reports the crash.
    body_path path;
    const bool ok = arena &&
                    cc_run_isolated(&(cc_isolated_call){record_path_in_worker, actors, &path, sizeof path,
                                                        arena, &termination},
                                    error) &&
                    cc_rule_check_integrity(actors->mover, error) &&
                    validate_path(actors, &path, partitioner, error);
    return ok ? make_staggered_sequence(actors, &path, partitioner) : nullptr;
}

typedef struct shrink_args {
    cc_rule *rule;
    const cc_test_case *test_case;
    const cc_alarm *alarm;
} shrink_args;

typedef struct shrink_result {
    cc_sequence sequence;
    cc_alarm alarm;
} shrink_result;

static bool shrink_in_worker(const void *arguments, void *result, cc_arena *arena, GError **error) {
    const shrink_args *args = arguments;
    shrink_result *output = result;
    output->alarm = *args->alarm;
    g_autoptr(cc_test_case) shrunk = cc_test_case_shrink(args->test_case, args->rule, &output->alarm, error);
    if (!shrunk)
        return false;
    output->sequence = *shrunk->sequence;
    output->sequence.operations =
        cc_arena_copy(arena, shrunk->sequence->operations, shrunk->sequence->count * sizeof(cc_operation));
    return true;
}

static uint32_t count_checks(const cc_sequence *sequence, uint32_t operations) {
    uint32_t checks = 0;
    for (uint32_t i = 0; i < operations; i++)
        checks += sequence->operations[i].kind == CC_CHECK;
    return checks;
}

typedef struct reporter {
    cc_run *run;
    cc_check *check;
    cc_rule *rule;
    const cc_test_case *test_case;
    uint32_t leaked_at; // the number of the operation that first leaked, or UINT32_MAX
    cc_properties reported;
} reporter;

static bool report_alarm(reporter *self, const cc_alarm *alarm, GError **error) {
    g_autoptr(cc_arena) arena = cc_arena_new(error);
    g_autofree char *termination = nullptr;
    shrink_result shrunk;
    const shrink_args args = {self->rule, self->test_case, alarm};
    if (!arena ||
        !cc_run_isolated(
            &(cc_isolated_call){shrink_in_worker, &args, &shrunk, sizeof shrunk, arena, &termination}, error))
        return false;
    g_autoptr(cc_finding) finding =
        cc_run_new_finding(self->check, self->rule, termination ? alarm : &shrunk.alarm);
    const cc_test_case shrunk_case = {CC_CASE_OPERATIONS, .sequence = &shrunk.sequence};
    cc_test_case_format(termination ? self->test_case : &shrunk_case, self->rule, finding);
    const bool is_pool_exhausted =
        !termination && alarm->frames > self->leaked_at && shrunk.sequence.count > EXHAUSTION_OPERATION_COUNT;
    finding->is_secondary = self->reported & CC_BIT(alarm->property);
    if (!finding->is_secondary)
        cc_check_add_note(self->check, "the actors first violated %s on frame %u%s",
                          cc_property_get_name(alarm->property),
                          count_checks(self->test_case->sequence, MAX(alarm->frames, 1) - 1),
                          is_pool_exhausted ? ", long after the leak began" : "");
    self->reported |= CC_BIT(alarm->property);
    return is_pool_exhausted ||
           cc_confirm_finding(self->run, self->check, self->rule, g_steal_pointer(&finding), error);
}

bool cc_replay_actors(cc_run *run, cc_rule *partitioner, const cc_actors *actors, GError **error) {
    g_autoptr(cc_sequence) sequence = cc_actors_make_sequence(actors, partitioner, error);
    const cc_test_case test_case = {CC_CASE_OPERATIONS, .sequence = sequence};
    g_autofree cc_case_result *result = g_new(cc_case_result, 1);
    if (!sequence ||
        !cc_sequence_case_type.run(&test_case, partitioner, (cc_case_run_options){true, true}, result, error))
        return false;
    cc_check *check = cc_run_add_check(run, CC_SEARCH_REPLAY, partitioner, actors->level);
    check->script = g_strdup(actors->script_name);
    check->coverage = CC_COVERAGE_SCRIPT;
    check->frames = CC_OPTIONAL_INT(MAX(count_checks(sequence, result->common.step_count), 1) - 1);
    cc_sequence_case_type.summarize(&test_case, result, check);
    check->replay->actors = CC_OPTIONAL_INT(actors->count);
    cc_check_record_timeout(check, &result->common);
    if (!sequence->count)
        cc_check_set_inconclusive(check, CC_REASON_NOTHING_CHECKED,
                                  "the mover did not start, so there were no actors");
    const cc_alarm_groups *groups = &result->common.groups;
    const cc_alarm *leak = cc_alarm_groups_find_property(groups, CC_POOL_LEAK);
    reporter self = {run, check, partitioner, &test_case, .leaked_at = leak ? leak->frames : UINT32_MAX};
    for (uint32_t i = 0; i < groups->count; i++)
        if (!report_alarm(&self, &groups->alarms[i], error))
            return false;
    return true;
}
