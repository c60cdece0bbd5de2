// Collects the evidence of a partitioner's finding.
#include "search/replay/operations/partitioner_evidence.h"

#include "search/replay/operations/driver.h"
#include "search/replay/operations/sequence_text.h"
#include "sim/process/workers.h"

enum { MAX_OPERATIONS = 100, MAX_BOXES = 200, MAX_EARLIER_BOXES = 400 };

typedef struct proxy_history {
    cc_reference_model model;
    cc_id_set inserted;                   // every id that was ever inserted
    uint32_t last_change[CC_MAX_PROXIES]; // by id: the number of the operation that last changed the proxy
} proxy_history;

static cc_evidence_box to_evidence_box(cc_bounds box) {
    return (cc_evidence_box){box.left, box.top, (double)box.right - box.left, (double)box.bottom - box.top};
}

static cc_proxy_snapshot make_snapshot(const proxy_history *history, uint32_t id) {
    return (cc_proxy_snapshot){to_evidence_box(history->model.proxies[id].bounds), id,
                               .from = history->last_change[id]};
}

// Applies `operation`, whose 1-based index is `number`, to `history`. Adds the replaced boxes to `evidence`,
// unless `evidence` is nullptr.
static void apply_operation(proxy_history *history, const cc_operation *operation, uint32_t number,
                            cc_partitioner_evidence *evidence) {
    for (uint32_t step = 0; cc_operation_has_id(operation->kind) && step < operation->count; step++) {
        const uint32_t id = cc_operation_get_id(operation, step);
        if (evidence && history->last_change[id] != number &&
            cc_reference_model_contains(&history->model, id) &&
            evidence->earlier_boxes.count < MAX_EARLIER_BOXES) {
            cc_proxy_snapshot snapshot = make_snapshot(history, id);
            snapshot.until = number;
            cc_list_append(&evidence->earlier_boxes, snapshot);
        }
        history->last_change[id] = number;
        cc_reference_model_apply(&history->model, operation, step);
    }
    if (operation->kind != CC_REMOVE)
        cc_operation_update_ids(operation, history->inserted);
}

// Adds the final boxes, and those replaced after operation index `first`. Failing proxies are always
// included.
static bool add_boxes(cc_partitioner_evidence *evidence, const cc_sequence *sequence,
                      const cc_failing_proxies *failing, uint32_t first, GError **error) {
    proxy_history *history = cc_private_pages_new(sizeof *history, error);
    if (!history)
        return false;
    for (uint32_t i = 0; i < sequence->count; i++)
        apply_operation(history, &sequence->operations[i], i + 1, i > first ? evidence : nullptr);
    evidence->is_truncated = evidence->earlier_boxes.count == MAX_EARLIER_BOXES;
    for (uint32_t id = 0; cc_id_set_next(history->inserted, history->model.word_count, &id); id++) {
        cc_proxy_snapshot snapshot = make_snapshot(history, id);
        snapshot.is_removed = !cc_reference_model_contains(&history->model, id);
        const bool is_failing = (int32_t)id == failing->a || (int32_t)id == failing->b;
        if (is_failing || (!snapshot.is_removed && evidence->boxes.count < MAX_BOXES))
            cc_list_append(&evidence->boxes, snapshot);
        else
            evidence->is_truncated |= !snapshot.is_removed;
    }
    cc_pages_free(history, sizeof *history);
    return true;
}

// Adds the pool count after each operation from index `first` on, by running `sequence` with a check after
// each operation.
static bool add_pool_samples(cc_partitioner_evidence *evidence, cc_rule *rule, const cc_sequence *sequence,
                             uint32_t first, GError **error) {
    g_autoptr(cc_sequence) instrumented = cc_sequence_copy(sequence);
    instrumented->operations = g_renew(cc_operation, instrumented->operations, 2 * sequence->count - first);
    instrumented->count = first;
    for (uint32_t i = first; i < sequence->count; i++) {
        instrumented->operations[instrumented->count++] = sequence->operations[i];
        instrumented->operations[instrumented->count++] = (cc_operation){.kind = CC_CHECK, .count = 1};
    }
    g_autofree cc_sequence_outcome *outcome = g_new(cc_sequence_outcome, 1);
    if (!cc_sequence_run_isolated(rule, instrumented, false, outcome, error))
        return false;
    for (uint64_t i = MAX(outcome->pool_checks, CC_POOL_HISTORY) - CC_POOL_HISTORY; i < outcome->pool_checks;
         i++) {
        const cc_pool_count *count = &outcome->pools[i % CC_POOL_HISTORY];
        if (count->operation_number == first + 2 * (evidence->pool.count + 1))
            cc_list_append(&evidence->pool, (cc_pool_sample){count->live, count->expected});
    }
    return true;
}

bool cc_collect_partitioner_evidence(cc_rule *rule, const cc_sequence *sequence,
                                     const cc_failing_proxies *failing, cc_finding *finding, GError **error) {
    cc_value_free(&cc_partitioner_evidence_schema, finding->partitioner_evidence);
    cc_partitioner_evidence *evidence = finding->partitioner_evidence = g_new0(cc_partitioner_evidence, 1);
    evidence->cell_w = sequence->cell_w;
    evidence->cell_h = sequence->cell_h;
    const uint32_t first = MAX(sequence->count, MAX_OPERATIONS) - MAX_OPERATIONS;
    for (uint32_t i = first; i < sequence->count; i++)
        cc_list_append(&evidence->operations, cc_operation_format(&sequence->operations[i]));
    if (failing->a != CC_NO_PROXY)
        cc_list_append(&evidence->failing_ids, failing->a);
    if (failing->b != CC_NO_PROXY)
        cc_list_append(&evidence->failing_ids, failing->b);
    if (failing->has_query) {
        evidence->query = g_new(cc_evidence_box, 1);
        *evidence->query = to_evidence_box(failing->query);
    }
    const bool has_pool_counts = rule->partitioner->live && rule->partitioner->pool == CC_POOL_EXACT &&
                                 finding->alarm.property != CC_HANG;
    return add_boxes(evidence, sequence, failing, first, error) &&
           (!has_pool_counts || add_pool_samples(evidence, rule, sequence, first, error));
}
