// Checks a partitioner's query and pair results against a linear scan of the reference model.
#include "oracles/broadphase_oracle.h"

#include "oracles/filter_oracle.h"

#include <string.h>

static cc_broadphase_oracle *active_oracle; // the partitioner's callbacks have no context parameter

cc_box_text cc_format_box(cc_bounds box) {
    cc_box_text out;
    g_snprintf(out.text, sizeof out.text, "%.9g %.9g %.9g %.9g", box.left, box.top,
               (double)box.right - box.left, (double)box.bottom - box.top);
    return out;
}

static bool is_first_violation(cc_broadphase_oracle *self, cc_property property) {
    const bool first = !(self->raised & CC_BIT(property));
    self->raised |= CC_BIT(property);
    return first;
}

static void emit_alarm(cc_broadphase_oracle *self, cc_alarm *alarm, int32_t a, int32_t b) {
    self->failing_proxies.a = a;
    self->failing_proxies.b = b;
    self->raise(self->context, alarm, &self->failing_proxies);
}

G_GNUC_PRINTF(5, 6)
static void report_violation(cc_broadphase_oracle *self, cc_property property, int32_t a, int32_t b,
                             const char *format, ...) {
    cc_alarm alarm = cc_alarm_make(property, 0);
    cc_alarm_set_signature(&alarm, self->failing_proxies.has_query ? "query" : "pair");
    va_list args;
    va_start(args, format);
    g_vsnprintf(alarm.detail, sizeof alarm.detail, format, args);
    va_end(args);
    emit_alarm(self, &alarm, a, b);
}

static cc_box_text format_proxy_box(const cc_broadphase_oracle *self, uint32_t id) {
    return cc_format_box(self->model->proxies[id].bounds);
}

static void begin_check(cc_broadphase_oracle *self, const cc_bounds *query) {
    active_oracle = self;
    self->reported = self->raised = 0;
    self->failing_proxies =
        (cc_failing_proxies){.has_query = query != nullptr, .query = query ? *query : (cc_bounds){0}};
    cc_watchdog_reset();
}

static int32_t to_proxy_id(uint32_t id) {
    return id < CC_MAX_PROXIES ? (int32_t)id : CC_NO_PROXY;
}

static void on_found(uint32_t id) {
    cc_broadphase_oracle *self = active_oracle;
    self->reported++;
    if (cc_reference_model_contains(self->model, id))
        cc_id_set_assign(self->found, id, true);
    else if (is_first_violation(self, CC_STALE))
        report_violation(self, CC_STALE, to_proxy_id(id), CC_NO_PROXY,
                         "a query of %s reports proxy %u, which is not in the index",
                         cc_format_box(self->failing_proxies.query).text, id);
}

void cc_broadphase_check_query(cc_broadphase_oracle *oracle, cc_bounds box) {
    const cc_reference_model *model = oracle->model;
    const cc_bounds query_box = box;
    begin_check(oracle, &box);
    memset(oracle->found, 0, model->word_count * sizeof *oracle->found);
    oracle->partitioner->query(&query_box, on_found);
    cc_scan_find_overlaps(model->blocks, model->word_count, cc_scan_normalize_box(box, model->touching),
                          oracle->scanned);
    uint64_t matched = 0;
    for (uint32_t id = 0; cc_id_set_next(oracle->scanned, model->word_count, &id); id++) {
        oracle->counts.expected++;
        if (cc_id_set_contains(oracle->found, id))
            matched++;
        else if (is_first_violation(oracle, CC_MISSED))
            report_violation(oracle, CC_MISSED, (int32_t)id, CC_NO_PROXY,
                             "a query of %s leaves out proxy %u at %s", cc_format_box(box).text, id,
                             format_proxy_box(oracle, id).text);
    }
    g_assert(matched <= oracle->reported);
    oracle->counts.queries++;
    oracle->counts.extra += oracle->reported - matched;
}

static uint32_t *get_pair_row(cc_broadphase_oracle *self, uint32_t id) {
    return &self->pairs[id * self->model->word_count];
}

static void on_pair(uint32_t one, uint32_t other) {
    cc_broadphase_oracle *self = active_oracle;
    const uint32_t a = MIN(one, other);
    const uint32_t b = MAX(one, other);
    self->reported++;
    if (!cc_reference_model_contains(self->model, a) || !cc_reference_model_contains(self->model, b)) {
        if (is_first_violation(self, CC_STALE))
            report_violation(self, CC_STALE, to_proxy_id(a), to_proxy_id(b),
                             "the pair of %u and %u is reported, and proxy %u is not in the index", a, b,
                             cc_reference_model_contains(self->model, a) ? b : a);
    } else if (!cc_id_set_contains(get_pair_row(self, a), b)) {
        cc_id_set_assign(get_pair_row(self, a), b, true);
        cc_watchdog_reset();
    } else if (a != b && is_first_violation(self, CC_DUPLICATE_PAIR)) {
        report_violation(self, CC_DUPLICATE_PAIR, (int32_t)a, (int32_t)b,
                         "proxy %u at %s with proxy %u at %s", a, format_proxy_box(self, a).text, b,
                         format_proxy_box(self, b).text);
    }
}

static bool passes_filter(cc_broadphase_oracle *self, const cc_proxy *a, const cc_proxy *b) {
    const cc_filter *filter = &self->partitioner->filter;
    cc_alarm alarm;
    if (filter->collide &&
        !(cc_filter_check_pair(filter, a, b, &alarm) && cc_filter_check_pair(filter, b, a, &alarm)) &&
        is_first_violation(self, alarm.property))
        emit_alarm(self, &alarm, (int32_t)a->id, (int32_t)b->id);
    return cc_masks_can_collide(a, b);
}

// Checks the pairs of proxy `a` with every higher id. Returns the number of expected pairs that were
// reported.
static uint64_t check_proxy_pairs(cc_broadphase_oracle *self, uint32_t a) {
    const cc_reference_model *model = self->model;
    const bool filters = cc_partitioner_has_filter(self->partitioner);
    const uint32_t first = a / CC_SCAN_LANES;
    cc_watchdog_reset();
    cc_scan_find_overlaps(model->blocks + first, model->word_count - first,
                          cc_scan_normalize_box(model->proxies[a].bounds, model->touching),
                          self->scanned + first);
    uint64_t matched = 0;
    for (uint32_t b = a + 1; cc_id_set_next(self->scanned, model->word_count, &b); b++) {
        if (filters && !passes_filter(self, &model->proxies[a], &model->proxies[b]))
            continue;
        self->counts.expected++;
        if (cc_id_set_contains(get_pair_row(self, a), b))
            matched++;
        else if (is_first_violation(self, CC_MISSED))
            report_violation(self, CC_MISSED, (int32_t)a, (int32_t)b,
                             "the pairs leave out proxy %u at %s with proxy %u at %s", a,
                             format_proxy_box(self, a).text, b, format_proxy_box(self, b).text);
    }
    return matched;
}

void cc_broadphase_check_pairs(cc_broadphase_oracle *oracle) {
    const cc_reference_model *model = oracle->model;
    begin_check(oracle, nullptr);
    for (uint32_t id = 0; cc_reference_model_next(model, &id); id++)
        memset(get_pair_row(oracle, id), 0, model->word_count * sizeof *oracle->pairs);
    oracle->partitioner->pairs(on_pair);
    uint64_t matched = 0;
    for (uint32_t id = 0; cc_reference_model_next(model, &id); id++)
        matched += check_proxy_pairs(oracle, id);
    g_assert(matched <= oracle->reported);
    oracle->counts.pair_lists++;
    oracle->counts.extra += oracle->reported - matched;
}
