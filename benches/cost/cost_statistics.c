// Measures frames, and accumulates their costs in logarithmic histograms.
#include "benches/cost/cost_statistics.h"

#include "sim/process/workers.h"

#include <string.h>

constexpr int32_t BIN_BITS = 11;             // each power of two has 2^BIN_BITS bins
constexpr uint32_t MAX_COST = (1 << 26) - 1; // the highest cost that CC_COST_BINS bins can hold

uint32_t cc_cost_to_bin(uint32_t cost) {
    const uint32_t shift = (uint32_t)MAX((int32_t)g_bit_storage(cost) - BIN_BITS - 1, 0);
    return (shift << BIN_BITS) + (cost >> shift);
}

uint32_t cc_cost_from_bin(uint32_t bin) {
    const uint32_t shift = MAX(bin >> BIN_BITS, 1) - 1;
    return (bin - (shift << BIN_BITS)) << shift;
}

// Not a local variable, because an aborted step leaves the observer installed.
static uint64_t cell_read_count;

static void count_cell_read(void *, int32_t, int32_t, uint32_t) {
    cell_read_count++;
}

void cc_cost_begin_step(cc_rule *rule) {
    cell_read_count = 0;
    if (!cc_rule_has_capability(rule, CC_CAPABILITY_CYCLE_COUNT))
        cc_stored_map_set_observer(&rule->instance.map, count_cell_read, nullptr);
}

uint32_t cc_cost_end_step(const cc_rule *rule) {
    const uint64_t cost = cc_rule_has_capability(rule, CC_CAPABILITY_CYCLE_COUNT)
                              ? cc_rule_get_cycle_count(rule)
                              : cell_read_count;
    return (uint32_t)MIN(cost, MAX_COST);
}

// Returns the entry of `histograms` for `label`, initializing it on first use. The last entry collects all
// overflow labels.
static cc_histogram *find_histogram(cc_histogram *histograms, const char *label) {
    cc_histogram *histogram = histograms;
    while (histogram < histograms + CC_MAX_LABELS - 1 && histogram->frames &&
           strncmp(histogram->label, label, CC_LABEL_SIZE - 1) != 0)
        histogram++;
    if (!histogram->frames) {
        g_strlcpy(histogram->label, histogram < histograms + CC_MAX_LABELS - 1 ? label : "others",
                  CC_LABEL_SIZE);
        histogram->best = UINT32_MAX;
    }
    return histogram;
}

static const char *get_frame_label(const cc_simulation *simulation, uint32_t buttons) {
    cc_body body;
    cc_rule_observe(simulation->rule, &body);
    if (body.label)
        return body.label;
    cc_pose pose;
    cc_pose_from_body(&body, &pose);
    const cc_body_rect *before = &simulation->previous_pose->rect;
    const bool moved = pose.rect.foot_x != before->foot_x || pose.rect.box.bottom != before->box.bottom;
    return moved ? "moving" : buttons ? "blocked" : "idle";
}

static void store_atomic_max(_Atomic uint32_t *value, uint32_t candidate) {
    for (uint32_t current = *value;
         current < candidate && !atomic_compare_exchange_weak(value, &current, candidate);)
        ;
}

void cc_cost_statistics_add_frame(const cc_cost_statistics *statistics, uint32_t worker,
                                  const cc_simulation *simulation, uint32_t buttons, uint32_t cost) {
    g_assert(worker < statistics->worker_count);
    cc_histogram *histogram = find_histogram(statistics->histograms + (size_t)worker * CC_MAX_LABELS,
                                             get_frame_label(simulation, buttons));
    histogram->frames++;
    histogram->total += cost;
    histogram->best = MIN(histogram->best, cost);
    histogram->worst = MAX(histogram->worst, cost);
    histogram->bins[cc_cost_to_bin(cost)]++;
    const cc_body_rect *rect = &simulation->previous_pose->rect;
    cc_cost_extremes *patch =
        &statistics->patches[cc_heat_get_patch_index(statistics->heat, rect->foot_x, rect->box.bottom)];
    store_atomic_max(&patch->worst_plus_one, cost + 1);
    store_atomic_max(&patch->inverse_best, ~cost);
}

static uint64_t measure_transition(void *context, uint32_t worker, const cc_simulation *simulation,
                                   uint32_t buttons) {
    const cc_cost_statistics *statistics = context;
    cc_cost_begin_step(statistics->rule);
    statistics->rule->mover->step(buttons);
    const uint32_t cost = cc_cost_end_step(statistics->rule);
    cc_cost_statistics_add_frame(statistics, worker, simulation, buttons, cost);
    return cost;
}

static size_t count_patches(const cc_cost_statistics *statistics) {
    return (size_t)statistics->heat->cols * (size_t)statistics->heat->rows;
}

static void reset_statistics(void *context) {
    const cc_cost_statistics *statistics = context;
    for (cc_histogram *histogram = statistics->histograms;
         histogram < statistics->histograms + statistics->worker_count * CC_MAX_LABELS; histogram++) {
        for (uint32_t bin = cc_cost_to_bin(histogram->best);
             histogram->frames && bin <= cc_cost_to_bin(histogram->worst); bin++)
            histogram->bins[bin] = 0;
        *histogram = (cc_histogram){.bins = histogram->bins};
    }
    memset(statistics->patches, 0, count_patches(statistics) * sizeof *statistics->patches);
}

cc_cost_statistics *cc_cost_statistics_new(cc_rule *rule, const cc_level *level, uint32_t worker_count,
                                           GError **error) {
    g_autoptr(cc_cost_statistics) statistics = g_new0(cc_cost_statistics, 1);
    *statistics = (cc_cost_statistics){rule, worker_count, cc_heat_new(level),
                                       .meter = {statistics, reset_statistics, measure_transition}};
    const size_t histogram_count = (size_t)worker_count * CC_MAX_LABELS;
    statistics->shared_size = histogram_count * (sizeof(cc_histogram) + CC_COST_BINS * sizeof(uint64_t)) +
                              count_patches(statistics) * sizeof(cc_cost_extremes);
    statistics->histograms = cc_shared_pages_new(statistics->shared_size, error);
    if (!statistics->histograms)
        return nullptr;
    uint64_t *bins = (uint64_t *)(statistics->histograms + histogram_count);
    for (size_t i = 0; i < histogram_count; i++, bins += CC_COST_BINS)
        statistics->histograms[i].bins = bins;
    statistics->patches = (cc_cost_extremes *)bins;
    return g_steal_pointer(&statistics);
}

void cc_cost_statistics_free(cc_cost_statistics *statistics) {
    if (!statistics)
        return;
    cc_pages_free(statistics->histograms, statistics->shared_size);
    cc_heat_free(statistics->heat);
    g_free(statistics);
}

static int compare_by_label(const void *a, const void *b) {
    return strcmp((*(const cc_histogram *const *)a)->label, (*(const cc_histogram *const *)b)->label);
}

GPtrArray *cc_cost_statistics_merge(cc_cost_statistics *statistics) {
    for (size_t i = CC_MAX_LABELS; i < (size_t)statistics->worker_count * CC_MAX_LABELS; i++) {
        const cc_histogram *part = &statistics->histograms[i];
        if (!part->frames)
            continue;
        cc_histogram *sum = find_histogram(statistics->histograms, part->label);
        sum->frames += part->frames;
        sum->total += part->total;
        sum->best = MIN(sum->best, part->best);
        sum->worst = MAX(sum->worst, part->worst);
        for (uint32_t bin = cc_cost_to_bin(part->best); bin <= cc_cost_to_bin(part->worst); bin++)
            sum->bins[bin] += part->bins[bin];
    }
    GPtrArray *histograms = g_ptr_array_new();
    for (size_t i = 0; i < CC_MAX_LABELS && statistics->histograms[i].frames; i++)
        g_ptr_array_add(histograms, &statistics->histograms[i]);
    g_ptr_array_sort(histograms, compare_by_label);
    return histograms;
}
