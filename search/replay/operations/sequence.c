// Copies, validates and normalizes operation sequences.
#include "search/replay/operations/sequence.h"

#include "oracles/filter_oracle.h"
#include "oracles/reference_model.h"

const char *const cc_operation_names[] = {"insert", "move", "remove", "query", "pairs", "check", nullptr};
const char *const cc_metric_names[] = {"found",          "live",         "cells-read",
                                       "entries-walked", "bounds-tests", nullptr};

cc_sequence *cc_sequence_copy(const cc_sequence *sequence) {
    cc_sequence *copy = g_memdup2(sequence, sizeof *sequence);
    copy->operations = g_memdup2(sequence->operations, sequence->count * sizeof *sequence->operations);
    return copy;
}

void cc_sequence_free(cc_sequence *sequence) {
    if (sequence)
        g_free(sequence->operations);
    g_free(sequence);
}

cc_bounds cc_operation_get_box(const cc_operation *operation, uint32_t step) {
    const uint32_t col = operation->across ? step % operation->across : step;
    const uint32_t row = operation->across ? step / operation->across : step;
    // The products are exact as doubles, so the result is the same with and without fused multiply-add.
    const float x = (float)(operation->x + (double)operation->dx * col);
    const float y = (float)(operation->y + (double)operation->dy * row);
    return (cc_bounds){x, y, x + operation->w, y + operation->h};
}

const char *cc_operation_check_limits(const cc_operation *operation, const cc_proxy_limits *limits) {
    if (operation->w < 0 || operation->h < 0)
        return "has a negative width or height";
    const char *violation = nullptr;
    for (uint32_t step = 0; cc_operation_has_box(operation->kind) && !violation && step < operation->count;
         step++) {
        const cc_bounds box = cc_operation_get_box(operation, step);
        violation = cc_proxy_limits_find_violation(limits, &box, operation->kind != CC_QUERY);
    }
    return violation;
}

void cc_operation_update_ids(const cc_operation *operation, uint32_t *present_ids) {
    for (uint32_t step = 0; cc_operation_has_id(operation->kind) && step < operation->count; step++)
        cc_id_set_assign(present_ids, cc_operation_get_id(operation, step), operation->kind != CC_REMOVE);
}

static void normalize_steps(cc_operation *operation, uint32_t proxies) {
    const bool has_id = cc_operation_has_id(operation->kind);
    operation->id = (uint16_t)(has_id ? operation->id % proxies : 0);
    operation->repeats = operation->repeats && operation->kind == CC_MOVE && operation->count > 1;
    const uint32_t max_count = !has_id              ? 1
                               : operation->repeats ? CC_MAX_SEQUENCE_STEPS
                                                    : proxies - operation->id;
    operation->count = CLAMP(operation->count, 1, max_count);
    if (!cc_operation_has_box(operation->kind))
        operation->x = operation->y = operation->w = operation->h = 0;
    if (!cc_operation_has_box(operation->kind) || operation->count == 1)
        operation->dx = operation->dy = operation->across = 0;
}

static void normalize_mask(cc_operation *operation, const cc_filter *filter) {
    const bool inserts = operation->kind == CC_INSERT;
    operation->group = inserts ? operation->group % MAX(filter->groups, 1) : 0;
    operation->flags &= inserts ? cc_make_low_mask(filter->flag_bits) : 0;
    operation->lone &= inserts ? cc_make_low_mask(filter->lone_bits) : 0;
}

void cc_sequence_normalize(cc_sequence *sequence, const cc_rule *rule) {
    const cc_proxy_limits *limits = &rule->proxy_limits;
    const cc_partitioner *partitioner = rule->partitioner;
    sequence->cell_w = limits->cell ? limits->cell : CLAMP(sequence->cell_w, 1, CC_MAX_CELL_PX);
    sequence->cell_h = limits->cell ? limits->cell : CLAMP(sequence->cell_h, 1, CC_MAX_CELL_PX);
    cc_id_set present_ids = {0};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < sequence->count; i++) {
        cc_operation operation = sequence->operations[i];
        operation.kind %= CC_OPERATION_KIND_COUNT;
        const bool is_present = cc_id_set_contains(present_ids, operation.id % limits->proxies);
        if (operation.kind == CC_MOVE && !is_present && operation.repeats)
            operation.count = 1;
        if (operation.kind <= CC_MOVE)
            operation.kind = is_present ? CC_MOVE : CC_INSERT;
        normalize_steps(&operation, limits->proxies);
        normalize_mask(&operation, &partitioner->filter);
        if ((operation.kind == CC_REMOVE && !is_present) ||
            (operation.kind == CC_QUERY && !partitioner->query) ||
            (operation.kind == CC_PAIRS && !partitioner->pairs) ||
            cc_operation_check_limits(&operation, limits))
            continue;
        cc_operation_update_ids(&operation, present_ids);
        sequence->operations[kept++] = operation;
    }
    sequence->count = kept;
}
